import { messageOf, seek, seekBack, skipWhile, type Format, type Lines } from './format';

const logLine = /^([\w.-]+\.go):(\d+):(?: (.*))?$/;
const progress = /^(?:=== [A-Z]+ |--- [A-Z]+: )/;

/** One failing test or subtest of `go test`. */
export const goTestFailure: Format = {
  starts: /--- FAIL: \S+ \(/,
  read(lines, line) {
    const test = line.split(' ')[2] ?? '';
    const next = lines.at(1) ?? '';
    // The panic below is this test's failure, and reads this line for the name.
    if (next.startsWith('panic: ')) return undefined;
    const below = progress.test(next) ? undefined : seek(lines, 1, 2, logLine);
    const end = below === undefined ? 1 : endOfLog(lines, below);
    const at = below === undefined ? findVerboseLog(lines, test) : lastEntry(lines, below, end);
    if (at === undefined) {
      // A parent only passes on its subtests' failure.
      if (hasFailedSubtest(lines, test)) return undefined;
      return { end, failure: { language: 'go', type: null, message: `${test} failed`, test }, unfinished: next === '' };
    }
    const [, file = '', number, text = ''] = logLine.exec(lines.at(at) ?? '') ?? [];
    const messageEnd = skipWhile(lines, at + 1, (_, index) => index !== 0 && lines.indent(index) > lines.indent(at));
    const frames = [{ file, line: Number(number) }];
    // Verbose output of sibling tests lies between, so no line above is claimed.
    return {
      end,
      keepsEarlierLines: true,
      failure: { language: 'go', type: null, message: messageOf(lines, text, at, messageEnd), frames, test },
      start: Math.min(at, 0),
    };
  },
};

/** Subtests are listed below their parent, but above it with -json. */
function hasFailedSubtest(lines: Lines, test: string): boolean {
  const subtest = `--- FAIL: ${test}/`;
  if (lines.at(1)?.startsWith('--- ') && lines.at(1)?.includes(` ${test}/`)) return true;
  for (let index = -1; lines.at(index) !== undefined; index--) if (lines.at(index)?.startsWith(subtest)) return true;
  return false;
}

function endOfLog(lines: Lines, first: number): number {
  return skipWhile(
    lines,
    first,
    (line, index) => logLine.test(line) || (!progress.test(line) && lines.indent(index) > lines.indent(first)),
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
  for (
    let title = seekBack(lines, 0, 300, /^=== /);
    title !== undefined;
    title = seekBack(lines, title, 300, /^=== /)
  ) {
    if (!lines.at(title)?.endsWith(` ${test}`)) continue;
    const entry = lastEntry(
      lines,
      title + 1,
      skipWhile(lines, title + 1, (line) => !progress.test(line)),
    );
    if (entry !== undefined || lines.at(title)?.startsWith('=== RUN')) return entry;
  }
  return undefined;
}
