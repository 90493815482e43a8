import { TracefixError } from '../system/errors';

export interface HunkLine {
  readonly sign: ' ' | '-' | '+';
  /** With its line ending, unless the diff says that there is none. */
  readonly text: string;
}

export interface Hunk {
  /** Where the header says that the old lines start, counted from 0. */
  readonly start: number | undefined;
  readonly lines: readonly HunkLine[];
}

export function malformedDiffError(why: string): TracefixError {
  return new TracefixError('diff-malformed', why, 'Give a unified diff, as "git diff" or "diff -u" writes it.');
}

export function startsFileNames(lines: readonly string[], index: number): boolean {
  return /^--- \S/.test(lines[index] ?? '') && /^\+\+\+ \S/.test(lines[index + 1] ?? '');
}

/** Whether a new hunk, a new file or a mail's signature starts here. */
function startsSection(lines: readonly string[], index: number): boolean {
  const line = lines[index];
  if (line === undefined || /^(?:@@|diff |Index: |From [0-9a-f]{40}|```|~~~)/.test(line)) return true;
  if (line === '-- ' || line === '--') return /^(?:\d|[a-z]*git)/i.test(lines[index + 1] ?? '');
  return startsFileNames(lines, index) && (lines[index + 2] ?? '').startsWith('@@');
}

const isBodyLine = (line: string | undefined): boolean => line !== undefined && /^(?:[ +\\-]|\r?$)/.test(line);

/** The end of the body by the header's counts, or undefined when they are wrong. */
function countedEnd(lines: readonly string[], first: number, oldCount: number, newCount: number): number | undefined {
  let end = first;
  for (; oldCount > 0 || newCount > 0 || lines[end]?.startsWith('\\'); end++) {
    if (!isBodyLine(lines[end])) return undefined;
    const sign = lines[end]?.charAt(0);
    if (sign !== '+' && sign !== '\\') oldCount--;
    if (sign !== '-' && sign !== '\\') newCount--;
    if (oldCount < 0 || newCount < 0) return undefined;
  }
  const swallowsFileNames = startsFileNames(lines, end - 2) && /^@@ -[01]\b/.test(lines[end] ?? '');
  let next = end;
  while (lines[next] === '') next++;
  return !swallowsFileNames && (startsSection(lines, next) || !isBodyLine(lines[next])) ? end : undefined;
}

function apparentEnd(lines: readonly string[], first: number): number {
  let end = first;
  while (!startsSection(lines, end) && isBodyLine(lines[end])) end++;
  while (end > first && lines[end - 1] === '') end--;
  return end;
}

/** Reads the hunk whose header is line `index`. Wrong counts are forgiven. */
export function parseHunk(lines: readonly string[], index: number): { hunk: Hunk; next: number } {
  const header = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(lines[index] ?? '');
  const [oldCount, newCount] = [Number(header?.[2] ?? 1), Number(header?.[3] ?? 1)];
  const counted = header ? countedEnd(lines, index + 1, oldCount, newCount) : undefined;
  const next = counted ?? apparentEnd(lines, index + 1);
  // Changes beyond a line that lost its sign would otherwise be dropped unseen.
  for (let later = next; counted === undefined && !startsSection(lines, later); later++) {
    if (/^[+-]/.test(lines[later] ?? '')) throw malformedDiffError(`Line ${next + 1} of the diff breaks off a hunk.`);
  }
  const body: HunkLine[] = [];
  for (const line of lines.slice(index + 1, next)) {
    const sign = line.charAt(0);
    if (sign === '+' || sign === '-' || sign === ' ') body.push({ sign, text: `${line.slice(1)}\n` });
    else if (sign !== '\\') body.push({ sign: ' ', text: `${line}\n` });
    else {
      const last = body.pop();
      if (last) body.push({ ...last, text: last.text.replace(/\n$/, '') });
    }
  }
  const onlyAdds = body.every((line) => line.sign === '+');
  const start = header ? Math.max(0, Number(header[1]) - (onlyAdds ? 0 : 1)) : undefined;
  return { hunk: { start, lines: body }, next };
}
