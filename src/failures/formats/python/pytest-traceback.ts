import type { CauseParts, FailureParts, FrameParts } from '../../make-failure';
import { messageOf, skipWhile, textOf, withoutMargin, type Lines } from '../format';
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

function readEntries(lines: Lines, start: number, end: number): CauseParts | undefined {
  const frames: FrameParts[] = [];
  let error: CauseParts | undefined;
  let mayBeNative = true;
  let placedType: string | undefined;
  let entry: { function?: string; source?: string } = {};
  for (let index = start; index < end; index++) {
    const line = lines.at(index) ?? '';
    if (explanationLine.test(line)) {
      const after = skipWhile(lines, index, (text, at) => at < end && explanationLine.test(text));
      error ??= readExplanation(lines, index, after);
      index = after - 1;
    } else if (mayBeNative && frames.length === 0 && !entry.function && lines.opens(index) && startsNativeStyle(line)) {
      mayBeNative = false;
      const native = readTraceback(lines, index)?.failure;
      if (native) return chainMarker.test(lines.at(end) ?? '') ? (native.causes?.at(-1) ?? native) : native;
    } else if (line.startsWith('>')) {
      entry.source ??= line.slice(1).trim();
    } else {
      const [, file, number, name, type] = placeLine.exec(line) ?? /^file (.+), line (\d+)$/.exec(line) ?? [];
      if (!file || !/\.\w+$|>$/.test(file)) {
        entry.function ??= /^(?:async )?def (\w+)/.exec(line)?.[1];
        continue;
      }
      const next = lines.at(index + 1) ?? '';
      const shortEntry = { function: name, source: lines.indent(index + 1) > lines.indent(index) ? next : undefined };
      frames.push({ file, line: Number(number), ...(name ? shortEntry : entry) });
      placedType = type ?? placedType;
      entry = {};
    }
  }
  if (!error && !placedType) return undefined;
  return {
    type: error?.type ?? placedType ?? null,
    message: error?.message ?? textOf(lines, start, end - 1),
    frames: [...frames, ...(error?.frames ?? [])],
  };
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
