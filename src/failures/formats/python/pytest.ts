import type { FailureParts } from '../../make-failure';
import {
  matchFrame,
  seek,
  seekBack,
  skipBlank,
  skipWhile,
  dedentedText,
  type Format,
  type Lines,
  type PrintedReport,
} from '../format';
import { chainMarker, parseExceptionLine } from './chain';
import { explanationLine, placeLine, readPytestTraceback } from './pytest-traceback';

const sectionTitle = /^=+ (.+) =+$|^!{3,} /;
const testTitle = /^_+ (?!_ )(.*\S) _+$/;
const capturedTitle = /^-+ (?:Captured|generated|coverage)\b.* -+$/;
const runSummary = /^(?:\d+ \w+(?:, )?)+ in [\d.]+s/;
const oneLineReport = /^(?<file>(?:[A-Za-z]:)?[^:]+\.py):(?<line>\d+): (?<message>.+)/;

// Sections: tests' reports are expected; some were read, so the summary only repeats them; these tests didn't fail.
const [failing, reported, passing] = ['pytest-failing', 'pytest-reported', 'pytest-passing'];

export const pytestSection: Format = {
  starts:
    /=+ (?:FAILURES|ERRORS|PASSES|XFAILURES|XPASSES|warnings summary|test session starts)\b|=* ?\d+ (?:failed|passed|errors?)\b.* in \d/,
  read(lines, line) {
    if (/FAILURES|ERRORS/.test(line) && !line.includes('XFAILURES')) return { end: 1, section: failing };
    if (!/PASSES|XFAILURES|warnings summary/.test(line)) return { end: 1, section: '' };
    // Tracebacks in these sections come from tests that passed or were expected to fail.
    const end = skipWhile(lines, 1, (text) => !sectionTitle.test(text) && !runSummary.test(text));
    return { end, section: lines.section === reported ? reported : passing };
  },
};

/** One failing test, or one error in collection or a fixture. */
export const pytestReport: Format = {
  starts: /_+ (?!_ ).* _+$|E {3}/,
  contains: /\.py:\d+: (?:assert |[\w.]+(?:: |$))/,
  read(lines, line) {
    const title = testTitle.exec(line)?.[1];
    const isExpected = lines.section === failing || lines.section === reported;
    if (title) return readTitled(lines, title, isExpected);
    if (explanationLine.test(line)) return readUntitled(lines, isExpected);
    return isExpected ? readOneLine(line, 1) : undefined;
  },
};

/** With `--tb=no`, or in a paste of the last lines, the summary is all there is. */
export const pytestSummary: Format = {
  starts: /(?:FAILED|ERROR) \S+\.py(?:::| - |$)/,
  read(lines, line) {
    if (lines.section === reported) return { end: 1 };
    const dash = line.indexOf(' - ', line.includes('[') && line.includes('] - ') ? line.indexOf('] - ') : 0);
    const id = line.slice(line.indexOf(' ') + 1, dash === -1 ? undefined : dash);
    const test = id.includes('::') ? id.split('::').slice(1).join('.') : id;
    return { end: 1, failure: { ...describe(dash === -1 ? '' : line.slice(dash + 3)), test } };
  },
};

function endsReport(line: string): boolean {
  return testTitle.test(line) || sectionTitle.test(line) || runSummary.test(line);
}

/** What a test printed comes last. It is no failure of its own, even a traceback. */
function endOfBody(lines: Lines, start: number, end: number): number {
  return skipWhile(lines, start, (line, index) => index < end && !capturedTitle.test(line));
}

function readTitled(lines: Lines, title: string, isExpected: boolean): PrintedReport | undefined {
  if (!isExpected && !/test|^ERROR /i.test(title)) return undefined;
  const end = skipWhile(lines, 1, (line) => !endsReport(line));
  const bodyEnd = endOfBody(lines, 1, end);
  const plainReason = isExpected ? describe(dedentedText(lines, 1, bodyEnd)) : undefined;
  const failure = readPytestTraceback(lines, 1, bodyEnd) ?? plainReason;
  if (!failure) return undefined;
  const test = title.replace(/^ERROR (?:at \w+ of|collecting) /, '');
  return { end, failure: { ...failure, test }, section: reported, unfinished: lines.at(end) === undefined };
}

/** A report whose title was cut off, one from a broken conftest.py, or the `--tb=line` style. */
function readUntitled(lines: Lines, isExpected: boolean): PrintedReport | undefined {
  const explained = skipWhile(lines, 0, (line) => explanationLine.test(line));
  const next = lines.at(explained) ?? '';
  const short = isExpected ? readExplainedLine(lines) : undefined;
  if (short) return short;

  const hasEntry = seekBack(lines, 0, 30, /^> {3}|:\d+: in \S+$/) !== undefined;
  if (!hasEntry && !(next === '' && placeLine.test(lines.at(explained + 1) ?? ''))) return { end: explained };
  let start = 0;
  while (!/^\$ |^ImportError while/.test(lines.at(start - 1) ?? '$ ') && !endsReport(lines.at(start - 1) ?? ''))
    start--;
  // No title or summary need follow, so the report goes on only if the next lines are plainly more of it.
  const place = seek(lines, explained, 2, placeLine);
  const entryEnd = place === undefined ? explained : place + 1;
  const after = lines.at(skipBlank(lines, entryEnd)) ?? '';
  const goesOn = chainMarker.test(after) || capturedTitle.test(after);
  const end = goesOn ? skipWhile(lines, entryEnd, (line) => !endsReport(line)) : entryEnd;
  const failure = readPytestTraceback(lines, start, endOfBody(lines, 0, end));
  return failure && { start, end, failure, section: reported };
}

/** In the `--tb=line` style, the `E` lines come before the one-line report. */
function readExplainedLine(lines: Lines): PrintedReport | undefined {
  const placed = skipWhile(lines, 0, (line) => !oneLineReport.test(line) && !endsReport(line));
  const report = placed > 0 ? readOneLine(lines.at(placed) ?? '', placed + 1) : undefined;
  if (!report?.failure) return undefined;
  const causes = readPytestTraceback(lines, 0, endOfBody(lines, 0, placed))?.causes;
  return { ...report, failure: { ...report.failure, causes } };
}

function readOneLine(line: string, end: number): PrintedReport | undefined {
  const site = matchFrame(oneLineReport, line);
  return site && { end, failure: { ...describe(site.message), frames: [site] }, section: reported };
}

function describe(reason: string): FailureParts {
  const exception = parseExceptionLine(reason);
  return { language: 'python', type: exception?.type ?? null, message: exception?.message ?? reason };
}
