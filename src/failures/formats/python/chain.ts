import type { CauseParts } from '../../make-failure';
import { messageOf, seek, skipBlank, skipWhile, type Lines, type PrintedReport } from '../format';

/** One exception of a chain, and the line after it. */
export interface Link extends CauseParts {
  readonly end: number;
  readonly unfinished?: boolean;
}

export type LinkReader = (lines: Lines, from: number) => Link | undefined;

export const chainMarker = /^(?:The above exception was the direct cause of|During handling of the above exception,)/;

const markerOrClosingQuotes = new RegExp(`${chainMarker.source}|^"""$`);
const exceptionLine = /^([\p{L}_][\p{L}\p{N}_.<>]*)(?::(?: (.*))?)?$/u;
const exceptionName =
  /(?:Error|Exception|ExceptionGroup|Interrupt|Exit|StopIteration|Timeout|NotFound|NotExist|\.error)$/;
const messagePart = /^(?:[A-Z][\w ]{0,24}: \S|[-+?*] |\d+\. |\[(?:SQL|parameters)|\(Background on|LINE \d|`[\w.]+` )/;
const longestMessage = 200;

/** Reads `Type: message`. `isCertain` tells a name that only an exception would have from one that any word could. */
export function parseExceptionLine(
  line: string,
  allowsLowerCase = false,
): { type: string; message: string; isCertain: boolean } | undefined {
  const [, type, message = ''] = exceptionLine.exec(line) ?? [];
  if (!type || type.endsWith('.')) return undefined;
  const isCertain = exceptionName.test(type) || /^[a-z_].*\.[A-Z][a-z]\w*$/.test(type);
  return isCertain || /^_?\p{Lu}/u.test(type) || ((allowsLowerCase || type.includes('.')) && message)
    ? { type, message, isCertain }
    : undefined;
}

/** The exception whose `Type: message` is on line `at`, with the further lines of its message and its notes. */
export function readException(
  lines: Lines,
  at: number,
  first = parseExceptionLine(lines.at(at) ?? ''),
): Link | undefined {
  if (!first) return undefined;
  const end = endOfMessage(lines, at);
  return { type: first.type, message: messageOf(lines, first.message, at, end), end };
}

/** Nothing marks the end of a message, so lines count only if their shape ties them to it. */
function endOfMessage(lines: Lines, at: number): number {
  const margin = lines.indent(at);
  const isOver = (index: number): boolean =>
    lines.at(index) === undefined ||
    lines.opens(index) ||
    (lines.followsLogRecord(index) && !lines.at(index - 1)?.endsWith(':')) ||
    lines.indent(index) < margin;
  let end = endOfQuotedTraceback(lines, at) ?? at + 1;
  while (end < at + longestMessage) {
    const next = skipBlank(lines, end);
    const line = lines.at(next) ?? '';
    if (next > end + 1 || isOver(next) || chainMarker.test(line) || /^(?:```|""")/.test(line)) break;
    if (/^[\w.]*(?:Error|Exception)\b/.test(line) && lines.indent(next) === margin) break;
    const headsList = (): boolean => lines.at(next + 1) !== '' && !isOver(next + 1) && lines.indent(next + 1) > margin;
    const wasAnnounced = next === end && lines.at(end - 1)?.endsWith(':');
    if (!(lines.indent(next) > margin || wasAnnounced || (next === end && (messagePart.test(line) || headsList()))))
      break;
    end = next + 1;
  }
  return end;
}

/** A message may quote the traceback of a child process or, as PyTorch does, of a worker. */
function endOfQuotedTraceback(lines: Lines, at: number): number | undefined {
  const header = lines.at(at + 1)?.startsWith('Original Traceback') ? at + 1 : at;
  if (!lines.at(header)?.endsWith('(most recent call last):')) return undefined;
  const error = skipWhile(lines, header + 1, (_, index) => lines.indent(index) > lines.indent(at));
  return lines.at(error) === undefined ? error : error + 1;
}

/** Reads exceptions joined by "The above exception…" and "During handling…". The last one is the failure. */
export function readChain(lines: Lines, from: number, readLink: LinkReader): PrintedReport | undefined {
  let last = readLink(lines, from);
  if (!last) return undefined;
  const earlier = readStacklessCause(lines, from);
  const causes: CauseParts[] = earlier ? [earlier.cause] : [];
  let unfinished = last.unfinished;
  for (;;) {
    const marker = seek(lines, last.end, 12, markerOrClosingQuotes);
    if (marker === undefined || lines.at(marker) === '"""') break;
    // An exception of its own above the marker starts another chain.
    if (marker - 2 > last.end && parseExceptionLine(lines.at(marker - 2) ?? '')?.isCertain) break;
    // The rest of a wrapped marker, or another writer's line, may come first.
    const isFiller = (line: string, index: number): boolean =>
      index < marker + 6 && !lines.opens(index) && !parseExceptionLine(line);
    const start = skipWhile(lines, marker + 1, isFiller);
    const next: Link | undefined = readLink(lines, start) ?? readException(lines, start);
    unfinished = next ? next.unfinished : true;
    if (!next) break;
    causes.push(last);
    last = next;
  }
  const { type, message, frames, end } = last;
  const failure = { language: 'python', type, message, frames, causes: causes.reverse() } as const;
  return { start: earlier?.start ?? from, end, failure, unfinished };
}

/** An exception that was never raised has no traceback to announce it, and neither has one whose head was cut off. */
function readStacklessCause(lines: Lines, from: number): { start: number; cause: CauseParts } | undefined {
  const above = (index: number): number => (lines.at(index - 1) === '' ? index - 2 : index - 1);
  const marker = above(from);
  if (!chainMarker.test(lines.at(marker) ?? '')) return undefined;
  const cause = parseExceptionLine(lines.at(above(marker)) ?? '');
  return cause && { start: above(marker), cause };
}
