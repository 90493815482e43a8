import { matchFrame, messageOf, seek, seekBack, skipWhile, type Format, type Lines } from './format';

const logLine = /^(?<file>[\w.-]+\.go):(?<line>\d+):(?: (?<message>.*))?$/;
const statusLine = /^(?:=== [A-Z]+ |--- [A-Z]+: )/;

/** One failing test or subtest of `go test`. */
export const goTestFailure: Format = {
  starts: /--- FAIL: \S+ \(/,
  read(lines, line) {
    const test = line.split(' ')[2] ?? '';
    const next = lines.at(1) ?? '';
    // The panic below is this test's failure, and reads this line for the name.
    if (next.startsWith('panic: ')) return undefined;
    const below = statusLine.test(next) ? undefined : seek(lines, 1, 2, logLine);
    const end = below === undefined ? 1 : endOfLog(lines, below);
    const at = below === undefined ? findVerboseLog(lines, test) : lastEntry(lines, below, end);
    const entry = at === undefined ? undefined : matchFrame(logLine, lines.at(at));
    if (at === undefined || !entry) {
      // A parent only passes on its subtests' failure.
      if (hasFailedSubtest(lines, test)) return undefined;
      return { end, failure: { language: 'go', type: null, message: `${test} failed`, test }, unfinished: next === '' };
    }
    const messageEnd = skipWhile(lines, at + 1, (_, index) => index !== 0 && lines.indent(index) > lines.indent(at));
    const message = messageOf(lines, entry.message, at, messageEnd);
    // Verbose output of sibling tests lies between, so no line above is claimed.
    return {
      end,
      keepsEarlierLines: true,
      failure: { language: 'go', type: null, message, frames: [entry], test },
      start: Math.min(at, 0),
    };
  },
};

/** Subtests are listed below their parent, but above it with -json. */
function hasFailedSubtest(lines: Lines, test: string): boolean {
  if (lines.at(1)?.startsWith('--- ') && lines.at(1)?.includes(` ${test}/`)) return true;
  return seekBack(lines, 0, Infinity, (line) => line.startsWith(`--- FAIL: ${test}/`)) !== undefined;
}

function endOfLog(lines: Lines, first: number): number {
  return skipWhile(
    lines,
    first,
    (line, index) => logLine.test(line) || (!statusLine.test(line) && lines.indent(index) > lines.indent(first)),
  );
}

/** t.Log and t.Error print alike. An entry in the usual words of a complaint is taken before the last one. */
function lastEntry(lines: Lines, start: number, end: number): number | undefined {
  let last: number | undefined;
  for (let index = start; index < end; index++) {
    const line = lines.at(index) ?? '';
    if (!logLine.test(line)) continue;
    if (/\b(?:want|wanted|got|expected|unexpected|failed|mismatch)\b|:$/i.test(line)) return index;
    last = index;
  }
  return last;
}

/** With -v, a test's log comes as it runs, under the latest line that names the test. */
function findVerboseLog(lines: Lines, test: string): number | undefined {
  const titleAbove = (index: number): number | undefined => seekBack(lines, index, 300, /^=== /);
  for (let title = titleAbove(0); title !== undefined; title = titleAbove(title)) {
    if (!lines.at(title)?.endsWith(` ${test}`)) continue;
    const end = skipWhile(lines, title + 1, (line) => !statusLine.test(line));
    const entry = lastEntry(lines, title + 1, end);
    if (entry !== undefined || lines.at(title)?.startsWith('=== RUN')) return entry;
  }
  return undefined;
}
