import type { FailureParts, FrameParts } from '../make-failure';

/**
 * A parser's view of cleaned output. Line 0 is the one that matched the format; negative numbers reach the lines before
 * it that no other report claimed. Asking for a line that hasn't arrived makes the scanner call the parser again later,
 * so a parser keeps no state and needn't know about chunks.
 */
export interface Lines {
  /** Without the white space around it; undefined past either end. */
  at(index: number): string | undefined;
  indent(index: number): number;
  /** Whether some format might start at this line. */
  opens(index: number): boolean;
  /** Whether a log record was dropped just before this line. */
  followsLogRecord(index: number): boolean;
  /** Whether this is the first line of the input, which may have lost its head. */
  isFirst(index: number): boolean;
  /** What the last report that set `section` set it to. */
  readonly section: string;
}

/** The lines from `start` up to `end` belong together, and no other format sees them. */
export interface PrintedReport {
  /** 0 unless given. */
  readonly start?: number;
  readonly end: number;
  /** Absent for lines that only look like a failure, such as a warning's stack. */
  readonly failure?: FailureParts;
  /** Further tests that the runner lists above the same report. Each is a failure of its own. */
  readonly alsoFailing?: readonly string[];
  /** Later reports may look back past this one. */
  readonly keepsEarlierLines?: boolean;
  /** More is certain to follow, so a pause in the output is not its end. */
  readonly unfinished?: boolean;
  /** For tools that repeat failures in a summary: false before it, true in it, where only a new failure counts. */
  readonly recap?: boolean;
  readonly section?: string;
}

/** Frames, outermost first, and the line after them. */
export interface PrintedStack {
  readonly frames: FrameParts[];
  readonly end: number;
}

export interface Format {
  /** Matches at the start of a trimmed line where a report may begin. No flags, and no `^`: it is added. */
  readonly starts?: RegExp;
  /** Likewise, anywhere in the line. Every line is searched for these, so keep to plain words. */
  readonly contains?: RegExp;
  read(lines: Lines, line: string): PrintedReport | undefined;
}

/** The first line from `from` that passes, looking at `reach` lines and never past the start of another report. */
export function seek(lines: Lines, from: number, reach: number, pattern: RegExp): number | undefined {
  for (let index = from; index < from + reach; index++) {
    const line = lines.at(index);
    if (line === undefined) break;
    if (pattern.test(line)) return index;
    if (lines.opens(index)) break;
  }
  return undefined;
}

/** The nearest line before `from` that passes. */
export function seekBack(
  lines: Lines,
  from: number,
  reach: number,
  test: RegExp | ((line: string) => unknown),
): number | undefined {
  for (let index = from - 1; index >= from - reach; index--) {
    const line = lines.at(index);
    if (line === undefined) break;
    if (test instanceof RegExp ? test.test(line) : test(line)) return index;
  }
  return undefined;
}

/** The first line from `from` that fails the test, or the end of the input. */
export function skipWhile(lines: Lines, from: number, test: (line: string, index: number) => boolean): number {
  let index = from;
  for (let line = lines.at(index); line !== undefined && test(line, index); line = lines.at(index)) index++;
  return index;
}

export function skipBlank(lines: Lines, from: number): number {
  return skipWhile(lines, from, (line, index) => line === '' && index < from + 8);
}

/** The lines from `start` up to `end`, each without the white space around it. */
export function trimmedLines(lines: Lines, start: number, end: number): string[] {
  return Array.from({ length: end - start }, (_, offset) => lines.at(start + offset) ?? '');
}

/** The lines from `start` up to `end`, less the indentation that they share. */
export function dedentedText(lines: Lines, start: number, end: number): string {
  let margin = Infinity;
  for (let index = start; index < end; index++) if (lines.at(index)) margin = Math.min(margin, lines.indent(index));
  const rows: string[] = [];
  for (let index = start; index < end; index++) {
    const line = lines.at(index);
    rows.push(line ? ' '.repeat(lines.indent(index) - margin) + line : '');
  }
  return rows.join('\n').trimEnd();
}

/** A message that starts as `first`, on line `at`, and goes on up to `end`. */
export function messageOf(lines: Lines, first: string, at: number, end: number): string {
  return end > at + 1 ? `${first}\n${dedentedText(lines, at + 1, end)}` : first;
}

/** Reads `path:line` or `path:line:column`. */
export function parsePlace(text: string): FrameParts | undefined {
  const match = /:(\d{1,9})(?::(\d{1,9}))?$/.exec(text);
  if (!match || match.index === 0) return undefined;
  return { file: text.slice(0, match.index), line: Number(match[1]), column: Number(match[2] ?? 0) };
}

/**
 * The frame in a line, by a pattern's named groups: `file` and `line`, and maybe `column` and `name`. With the group
 * `message` it also gives what the line says of that place.
 */
export function matchFrame(pattern: RegExp, text = ''): (FrameParts & { readonly message: string }) | undefined {
  const { file, line, column = 0, name, message = '' } = pattern.exec(text)?.groups ?? {};
  return file && line ? { file, line: Number(line), column: Number(column), function: name, message } : undefined;
}

/** A stack that is printed innermost first. `read` gives a line's frame, or else whether the stack goes on past it. */
export function collectFrames(
  lines: Lines,
  from: number,
  read: (line: string, index: number) => FrameParts | boolean | undefined,
): PrintedStack {
  const frames: FrameParts[] = [];
  const end = skipWhile(lines, from, (line, index) => {
    const found = read(line, index);
    if (typeof found === 'object') frames.push(found);
    return Boolean(found);
  });
  return { frames: frames.reverse(), end };
}

/** The source of line `number`, from an excerpt such as `> 12 | total += 1`. */
export function quotedSource(lines: Lines, start: number, end: number, number: number): string | undefined {
  for (let index = start; index < end; index++) {
    const match = /^(?:> *)?(\d+) *\|(.*)/.exec(lines.at(index) ?? '');
    if (Number(match?.[1]) === number) return match?.[2]?.trim();
  }
  return undefined;
}

/** The same lines with a margin such as `|` or pytest's `E` turned into indentation. */
export function withoutMargin(lines: Lines, margin: RegExp): Lines {
  const inner = (index: number): string | undefined => lines.at(index)?.replace(margin, ' ');
  return {
    at: (index) => inner(index)?.trimStart(),
    indent: (index) => lines.indent(index) + Math.max(inner(index)?.search(/\S/) ?? 0, 0),
    opens: (index) => lines.opens(index) && !margin.test(lines.at(index) ?? ''),
    followsLogRecord: (index) => lines.followsLogRecord(index),
    isFirst: (index) => lines.isFirst(index),
    section: lines.section,
  };
}
