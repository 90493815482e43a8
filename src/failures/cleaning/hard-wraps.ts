import { logHeadLength, startsWithDigit } from './log-lines';
import { stripPrefixes } from './prefixes';

const usualWidths = new Set([72, 80, 100, 120]);
const narrowest = 40;
const widest = 300;
const longestJoin = 8_192;
// A longer line this recently shows that nothing wraps at this width.
const rememberedLines = 12;

const frameStart =
  /^\s+(?:(?:\| +)?File "|at \S|from \S+|#\d+ 0x|\/\S|--> |❯ )|^#\d+ \S|^\d+ +(?:\[\w+\] )?0x|^\S+:\d+:in [`']|^(?:PHP )?(?:Fatal|Parse) error: |^Next [A-Z]/;
const wholeFrame =
  /", line \d+(?:,? in (?:<[\w ]+>|[\w.]+))?$|(?::\d+|\(<anonymous>|Native Method|Unknown Source|\+0x[\da-f]+|\(index \d+)\)?(?: \{|,| ~?\[[^\]]*\])?$|[: ]line \d+$| \([A-Z][\w:]*\)$|\.go:\d+ \+0x[\da-f]+$|:in [`'][^']*'$|^#\d+ .*\)$|^\s+at [\w.`<>$+[\],|]+\([^()]*\)$/;
// A crash's first line that stops inside the name of its exception, and the rest of such a name.
const openName =
  /^(?:Exception in thread "[^"]*" |Unhandled exception\. )[\w.$]*(?<!Error|Exception)$|^terminate called [^']*'[^']*$/;
const restOfName = /^[\w.$]*(?::|$)|^[^\s']*'$/;
const mayProveWidth = new RegExp(`${frameStart.source}|${openName.source}`);
// Lines that a tool pads to the terminal's width, and lines that plainly end.
const filledLine = /(?:[=_⎯─━!*-]{3}|_ _ ?|[│╮╯⎯]|%\]|\d\]|call last\)|'\.| {3})$/;
const freshLine =
  /^(?:$|\s{2}|\t|[E>] {2}|E$|[$>+|#-] |[>#]$|from \S+:\d|\d+ +(?:\[\w+\] )?0x|```|\d+ +\||[=_-]{3}|(?:[A-Z][\w.]*|[a-z][\w.]*\.[A-Z]\w*)(?:Error|Exception)\b(?!\.\w)|at \S+ ?\(|File "|Caused by|Stack trace:|#\d+ |(?:note|help|warning): |\{")/;

/** Joins lines that a terminal or a mail program broke at a fixed width. A line is held back while it may go on. */
export class Unwrapper {
  private held: string | undefined;
  private width = 0;
  private provenWidth = 0;
  private longest = 0;
  private sinceLongest = 0;

  constructor(
    private readonly opensFailure: (text: string) => boolean,
    private readonly onLine: (line: string) => void,
  ) {}

  push(piece: string): void {
    let line = piece;
    if (this.held !== undefined && this.continues(this.held, piece)) {
      line = this.held + piece;
      this.held = undefined;
    }
    this.release();

    if (piece.length >= this.longest || ++this.sinceLongest > rememberedLines || piece === '' || piece === '```') {
      this.longest = piece.length;
      this.sinceLongest = 0;
    }
    if (this.mayGoOn(line, piece.length)) {
      this.held = line;
      this.width = piece.length;
    } else this.onLine(line);
  }

  release(): void {
    const line = this.held;
    this.held = undefined;
    if (line !== undefined) this.onLine(line);
  }

  private mayGoOn(line: string, width: number): boolean {
    if (width < this.longest || width < narrowest || width > widest || line.length > longestJoin) return false;
    if (this.isKnown(width)) return isOpenRecord(line) || !filledLine.test(line.slice(-12));
    return mayProveWidth.test(line);
  }

  private isKnown(width: number): boolean {
    return width === this.provenWidth || usualWidths.has(width);
  }

  private continues(line: string, next: string): boolean {
    if (next.length > this.width || next === '') return false;
    // The usual case, and the quickest to tell.
    if (startsWithDigit(next) && logHeadLength(next) > 0 && !line.includes('{"')) return false;
    const { text } = stripPrefixes(line);
    if (isOpenRecord(text)) return this.isKnown(this.width) && !next.startsWith('{"');
    if (openName.test(text) && restOfName.test(next) && logHeadLength(next) === 0) {
      this.provenWidth = this.width;
      return true;
    }
    return this.continuesFrame(text, next) ?? this.continuesText(text, next);
  }

  /** Undefined where the shape of a frame does not settle it. */
  private continuesFrame(text: string, next: string): boolean | undefined {
    if (!frameStart.test(text) || /^\s{2}|^\t/.test(next)) return undefined;
    // A frame that is whole only when joined proves the width, whatever it is.
    const isProof = /^\s/.test(text) || !next.includes(' ') || this.isKnown(this.width);
    if (isProof && wholeFrame.test(text + next) && !this.startsLine(next)) {
      this.provenWidth = this.width;
      return true;
    }
    if (wholeFrame.test(text)) return false;
    return next.length === this.width && !this.startsLine(next) ? true : undefined;
  }

  private continuesText(text: string, next: string): boolean {
    if (!this.isKnown(this.width) || this.startsLine(next)) return false;
    // A place that ends its line announces the next one, as in a Rust panic or a Node crash.
    if (/\.\w+:\d+(?::\d+)?:?$/.test(text) && !/^[ \d:)]/.test(next)) return false;
    const isPathSoFar = /^(?:file:\/\/|<internal:|[A-Z]:)?[\\/]\S*$/.test(text) && !/:\d+$/.test(text);
    return isPathSoFar || !this.opensFailure(next.trim());
  }

  private startsLine(line: string): boolean {
    return freshLine.test(line) || logHeadLength(line) > 0 || stripPrefixes(line).text !== line;
  }
}

function isOpenRecord(line: string): boolean {
  return line.startsWith('{"') && !line.endsWith('}');
}
