import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';

/** What later runs are given in place of a line that the terminal did not show. */
export const hiddenLineStandIn = 'hidden-input';
const longestEcho = 16_384;

interface TypedLine {
  keys: string;
  /** The output since the line's first key. */
  echo: string;
  /** The lines before it, in the same paste, whose echo comes first. */
  readonly linesAhead: number;
  isEntered: boolean;
}

/** The text that is left after Backspace, Ctrl+U and Ctrl+W have done their work. */
function edited(keys: string): string {
  let kept: string[] = [];
  for (const key of stripVTControlCharacters(keys)) {
    if (key === '\x7f' || key === '\b') kept.pop();
    else if (key === '\x15') kept = [];
    else if (key === '\x17') kept = [...kept.join('').replace(/\S*\s*$/, '')];
    else if (key >= ' ' || key === '\t') kept.push(key);
  }
  return kept.join('');
}

function wasShown({ keys, echo, linesAhead }: TypedLine): boolean {
  return edited(echo.split('\n')[linesAhead] ?? '').includes(edited(keys));
}

/** The lines typed at a program, and which of them the terminal showed. They are held in memory only. */
export class TypedInput {
  hasCtrlC = false;
  private readonly decoder = new StringDecoder();
  private readonly lines: TypedLine[] = [];
  private awaitingEcho: TypedLine[] = [];

  addKeys(bytes: Buffer): void {
    for (const [, keys = '', enter] of this.decoder.write(bytes).matchAll(/(?=[^])([^\r\n]*)(\r\n?|\n)?/g)) {
      const last = this.lines.at(-1);
      const line = last && !last.isEntered ? last : this.startLine();
      line.keys += keys;
      line.isEntered = enter !== undefined;
    }
  }

  addOutput(text: string): void {
    for (const line of this.awaitingEcho) line.echo += text.slice(0, longestEcho);
    this.awaitingEcho = this.awaitingEcho.filter(
      ({ echo, linesAhead }) => echo.length < longestEcho && echo.split('\n').length <= linesAhead + 1,
    );
  }

  /** Every line, shown or not: a token is as often pasted at a plain prompt. */
  secrets(): string[] {
    return this.lines.map(({ keys }) => edited(keys));
  }

  hasHiddenLine(): boolean {
    return this.lines.some((line) => line.isEntered && !wasShown(line));
  }

  /** The input for later runs. A hidden line is left out, as values made from it could not be recognised and masked. */
  replay(): string | undefined {
    const entered = this.lines.filter((line) => line.isEntered);
    return entered.map((line) => `${wasShown(line) ? edited(line.keys) : hiddenLineStandIn}\n`).join('') || undefined;
  }

  private startLine(): TypedLine {
    const line = { keys: '', echo: '', linesAhead: this.awaitingEcho.length, isEntered: false };
    this.lines.push(line);
    this.awaitingEcho.push(line);
    return line;
  }
}
