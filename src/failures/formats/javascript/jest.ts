import type { CauseParts } from '../../make-failure';
import {
  messageOf,
  quotedSource,
  trimmedLines,
  skipBlank,
  skipWhile,
  type Format,
  type Lines,
  type PrintedReport,
} from '../format';
import { frameLine, framesIn, parseError, placeInMessage } from './stack';

const summarySection = 'jest-summary';
const boundary = /^(?:● |(?:PASS|FAIL) |Test Suites: |Summary of all failing tests|-{5,}\||console\.\w+$|```)/;
const notAFailure = /^● (?:Console$|Validation Warning|Deprecation Warning|Cannot log after|.* › .*[Ww]arning:$)/;
const excerptLine = /^(?:> *)?\d+ \|/;
const longestFlatBlock = 60;

/** One failing test, or a test file that could not be loaded. */
export const jestReport: Format = {
  starts: /● \S|Summary of all failing tests$|Test Suites: |console\.(?:log|info|warn|error|debug)$/,
  read(lines, line) {
    if (line.startsWith('Summary')) return { end: 1, section: summarySection };
    if (line.startsWith('Test Suites')) return { end: 1, section: '' };
    const isFlat = lines.indent(skipBlank(lines, 1)) <= lines.indent(0);
    const continuesBelow = (index: number): boolean => {
      const next = skipBlank(lines, index + 1);
      return (
        !lines.opens(index) && lines.indent(next) > lines.indent(0) && /^(?:at |[>\d ]*\|)/.test(lines.at(next) ?? '')
      );
    };
    const isInside = (text: string, index: number): boolean =>
      !boundary.test(text) && (text === '' || isFlat || lines.indent(index) > lines.indent(0) || continuesBelow(index));
    // An error that a test logs is not a failure of that test.
    if (!line.startsWith('●') || notAFailure.test(line))
      return isFlat ? skipFlatBlock(lines) : { end: skipWhile(lines, 1, isInside) };
    // systemctl and other tools use the same bullet, but with no blank line below it.
    if (lines.at(1) !== '') return undefined;

    const end = skipWhile(lines, 1, isInside);
    const [error, ...causes] = readErrors(lines, skipBlank(lines, 1), end);
    const isSuite = line === '● Test suite failed to run';
    const isCertain =
      isSuite || error?.type || error?.frames?.length || /^(?:expect[(.]|thrown: )/.test(error?.message ?? '');
    if (!error || !isCertain) return undefined;
    return {
      end,
      failure: { language: 'javascript', ...error, causes, test: isSuite ? undefined : line.slice(2) },
      unfinished: lines.at(end) === undefined && !error.frames?.length,
      recap: lines.section === summarySection,
    };
  },
};

/** With its indentation lost, a block is known to be Jest's only by the next line of Jest's own. */
function skipFlatBlock(lines: Lines): PrintedReport | undefined {
  const end = skipWhile(lines, 1, (line, index) => index < longestFlatBlock && !boundary.test(line));
  const next = lines.at(end) ?? '';
  return boundary.test(next) && !next.startsWith('```') ? { end } : undefined;
}

function readErrors(lines: Lines, start: number, end: number): CauseParts[] {
  const errors: CauseParts[] = [];
  for (let from = start; from < end;) {
    const to = skipWhile(lines, from, (line, index) => index < end && line !== 'Cause:');
    errors.push(readError(lines, from, to));
    from = skipBlank(lines, to + 1);
  }
  // A time-out is wrapped in a copy of itself that has none of the user's frames.
  return errors.filter((error, index) => error.message.trim() !== errors[index + 1]?.message.trim());
}

function readError(lines: Lines, from: number, end: number): CauseParts {
  // Jest puts a page of advice before a syntax error.
  const details = skipWhile(lines, from, (line, index) => index < end && line !== 'Details:');
  const start =
    details < end ? skipWhile(lines, details, (line, index) => index < end - 1 && !/^\w*Error: /.test(line)) : from;
  const messageEnd = skipWhile(
    lines,
    start + 1,
    (line, index) => index < end && !excerptLine.test(line) && !frameLine.test(line),
  );
  const error = parseError(messageOf(lines, lines.at(start) ?? '', start, messageEnd));

  const frames = [...placeInMessage(error.message), ...framesIn(trimmedLines(lines, messageEnd, end))];
  const quoted = frames.findIndex((frame) => !/node_modules|^node:/.test(frame.file));
  const withSource = frames.map((frame, index) =>
    index === quoted ? { ...frame, source: quotedSource(lines, messageEnd, end, frame.line) } : frame,
  );
  return { ...error, frames: withSource.reverse() };
}
