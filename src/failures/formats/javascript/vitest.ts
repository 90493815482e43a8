import type { CauseParts, FrameParts } from '../../make-failure';
import {
  messageOf,
  parsePlace,
  quotedSource,
  trimmedLines,
  seekBack,
  skipWhile,
  type Format,
  type Lines,
} from '../format';
import { parseHeader, placeInMessage } from './stack';

const failTitle = /^FAIL {2}(?:\|[^|]+\| )?(\S.*(?: > .+| \[ .+ \]))$/;
const boundary = /^(?:⎯|FAIL {2}|Test Files |```)/;
const frameLine = /^❯ .*:\d+:\d+$/;

/** One failing test, a test file that could not be loaded, or an error that no test caught. */
export const vitestReport: Format = {
  starts:
    /FAIL {2}\S|⎯+ (?:Unhandled Rejection|Uncaught Exception|Unhandled Error) |std(?:out|err) \| \S|❯ .*:\d+:\d+$/,
  read(lines, line) {
    // An error that a test logs is not a failure of that test.
    if (line.startsWith('std')) return { end: skipWhile(lines, 1, (text, index) => text !== '' && index < 500) };
    const title = failTitle.exec(line)?.[1];
    if (line.startsWith('FAIL') && !title) return undefined;
    // Tests that fail alike are listed together above one report.
    const start = line.startsWith('❯') ? findStatement(lines) : skipWhile(lines, 1, (text) => failTitle.test(text));
    if (start === undefined) return undefined;
    const end = skipWhile(lines, Math.max(start, 0), (text) => !boundary.test(text));
    const [error, ...causes] = readErrors(lines, start, end);
    if (!error) return undefined;

    const tests = trimmedLines(lines, 0, title ? start : 0).map((row) => failTitle.exec(row)?.[1]);
    return {
      start: Math.min(start, 0),
      end,
      failure: { language: 'javascript', ...error, causes, test: title },
      alsoFailing: tests.slice(1).filter((test) => test !== undefined),
      unfinished: lines.at(end) === undefined,
    };
  },
};

/** For a report that lost its title. */
function findStatement(lines: Lines): number | undefined {
  return seekBack(lines, 0, 99, (line) => parseHeader(line)?.isCertain);
}

function readErrors(lines: Lines, start: number, end: number): CauseParts[] {
  const errors: CauseParts[] = [];
  for (let from = start; from < end;) {
    const to = skipWhile(lines, from + 1, (line, index) => index < end && !line.startsWith('Caused by: '));
    const messageEnd = skipWhile(lines, from + 1, (line, index) => index < to && !frameLine.test(line));
    const line = (lines.at(from) ?? '').replace(/^Caused by: /, '');
    const stated = parseHeader(line);
    const frames: FrameParts[] = [];
    for (let index = messageEnd; index < to; index++) {
      const frame = parseFrame(lines.at(index) ?? '');
      if (frame) frames.push({ ...frame, source: quotedSource(lines, index + 1, Math.min(index + 4, to), frame.line) });
    }
    const message = messageOf(lines, stated?.message ?? line, from, messageEnd);
    errors.push({ type: stated?.type ?? null, message, frames: [...frames.reverse(), ...placeInMessage(message)] });
    from = to;
  }
  return errors;
}

function parseFrame(line: string): FrameParts | undefined {
  if (!frameLine.test(line)) return undefined;
  // Only a space parts the function from the path, so a first word with a slash in it belongs to the path.
  const [, name, place = ''] = /^❯ (?:((?:new |async )?[^\s/\\]+(?: \[as \w+\])?) )?(.*)/.exec(line) ?? [];
  const frame = parsePlace(place);
  return frame && { ...frame, function: name };
}
