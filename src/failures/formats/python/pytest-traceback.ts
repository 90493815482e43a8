import type { CauseParts, FailureParts, FrameParts } from '../../make-failure';
import { messageOf, skipWhile, dedentedText, withoutMargin, type Lines } from '../format';
import { chainMarker, parseExceptionLine } from './chain';
import { readTraceback, tracebackHeader } from './traceback';

export const explanationLine = /^E(?: {3}|$)/;
/** Ends an entry of the long style, or starts one of the short style. */
export const placeLine = /^((?:[A-Za-z]:)?[^:=]+):(\d+):(?: in (\S+)| ([\w.]+))?$/;

/** Reads one test's traceback, in the long, short or native style, from the lines before `end`. */
export function readPytestTraceback(lines: Lines, start: number, end: number): FailureParts | undefined {
  const links: CauseParts[] = [];
  for (let from = start; from < end;) {
    const to = skipWhile(lines, from, (line, index) => index < end && !chainMarker.test(line));
    const link = readEntries(lines, from, to);
    if (link) links.push(link);
    from = to + 1;
  }
  const last = links.pop();
  return last && { ...last, language: 'python', causes: links.reverse() };
}

/** What one exception's entries have shown so far. */
interface Entries {
  readonly frames: FrameParts[];
  /** From the `E` lines. */
  error?: CauseParts;
  /** The type that ends the last entry of the long style. */
  placedType?: string;
  /** Of the entry whose place is still to come. */
  open: { function?: string; source?: string };
}

function readEntries(lines: Lines, start: number, end: number): CauseParts | undefined {
  const entries: Entries = { frames: [], open: {} };
  let mayBeNative = true;
  for (let index = start; index < end; index++) {
    const line = lines.at(index) ?? '';
    const isAtHead = entries.frames.length === 0 && !entries.open.function;
    if (explanationLine.test(line)) {
      const after = skipWhile(lines, index, (text, at) => at < end && explanationLine.test(text));
      entries.error ??= readExplanation(lines, index, after);
      index = after - 1;
    } else if (mayBeNative && isAtHead && lines.opens(index) && startsNativeStyle(line)) {
      mayBeNative = false;
      const native = readNative(lines, index, end);
      if (native) return native;
    } else readEntryLine(lines, index, entries);
  }
  const { frames, error, placedType } = entries;
  if (!error)
    return placedType ? { type: placedType, message: dedentedText(lines, start, end - 1), frames } : undefined;
  return { type: error.type ?? placedType ?? null, message: error.message, frames: frames.concat(error.frames ?? []) };
}

function readEntryLine(lines: Lines, index: number, entries: Entries): void {
  const line = lines.at(index) ?? '';
  // A docstring in the quoted source may hold a doctest's `>>>`.
  if (/^>\s{2}/.test(line)) {
    entries.open.source ??= line.slice(1).trim();
    return;
  }
  const [, file, number, name, type] = placeLine.exec(line) ?? /^file (.+), line (\d+)$/.exec(line) ?? [];
  if (!file || !/\.\w+$|>$/.test(file)) {
    entries.open.function ??= /^(?:async )?def (\w+)/.exec(line)?.[1];
    return;
  }
  const source = lines.indent(index + 1) > lines.indent(index) ? lines.at(index + 1) : undefined;
  entries.frames.push({ file, line: Number(number), ...(name ? { function: name, source } : entries.open) });
  entries.placedType = type ?? entries.placedType;
  entries.open = {};
}

function readNative(lines: Lines, from: number, end: number): CauseParts | undefined {
  const native = readTraceback(lines, from)?.failure;
  return native && chainMarker.test(lines.at(end) ?? '') ? (native.causes?.at(-1) ?? native) : native;
}

function startsNativeStyle(line: string): boolean {
  return tracebackHeader.test(line) || line.startsWith('File "');
}

/** The `E` lines. For a syntax error they quote the offending line as the interpreter would. */
function readExplanation(lines: Lines, start: number, end: number): CauseParts {
  const inner = withoutMargin(lines, /^E(?= |$)/);
  const first = inner.at(start) ?? '';
  const syntaxError = first.startsWith('File "') ? readTraceback(inner, start)?.failure : undefined;
  if (syntaxError) return syntaxError;
  const exception = parseExceptionLine(first);
  return { type: exception?.type ?? null, message: messageOf(inner, exception?.message ?? first, start, end) };
}
