import { cleanText, headline, parseFailures, type Failure } from '../failures';
import { estimateTokens } from '../system/tokens';
import { shortenMiddle } from './selection/shorten';

/** Lines to keep, by index, and what to say after the last of them. */
interface Passage {
  readonly first: number;
  readonly last: number;
  readonly count?: number;
}

const linesBefore = 5;
const linesAfter = 2;
const edgeLines = 5;
const longestLineTokens = 150;
const leastFailureTokens = 60;
const gapTokens = 12;
const alarming =
  /\b(?:error|fatal|panic|critical|exception|fail(?:ed|ure)?|warn(?:ing)?|denied|refused|timed? ?out)\b/i;

/** Where a failure was first printed. Its text has lost the log's prefixes, so lines are matched by their ends. */
function firstPrinted(failure: Failure, lines: readonly string[], from: number): Passage | undefined {
  const own = failure.text.split('\n').map((line) => line.trim());
  const marks = [...own.entries()].filter(([, line]) => line !== '');
  const probes = [...marks.slice(0, 4), ...marks.slice(-2)];
  for (let step = 0; step < lines.length && probes.length > 0; step++) {
    const first = (from + step) % lines.length;
    if (probes.every(([offset, line]) => lines[first + offset]?.includes(line))) {
      return { first, last: Math.min(first + own.length, lines.length) - 1, count: failure.count };
    }
  }
  return undefined;
}

/** Lines that tell of trouble and belong to no failure: the first of each wording, whatever its numbers. */
function distinctAlarms(lines: readonly string[]): Passage[] {
  const seen = new Map<string, { first: number; last: number; count: number }>();
  for (const [index, line] of lines.entries()) {
    const start = line.slice(0, 300);
    if (!alarming.test(start)) continue;
    const wording = start.replace(/\b[\da-f-]{8,}\b|\d+/gi, '0');
    const earlier = seen.get(wording);
    if (earlier) earlier.count++;
    else if (seen.size < 500) seen.set(wording, { first: index, last: index, count: 1 });
  }
  return [...seen.values()];
}

/**
 * A log in about `tokens`: each distinct failure once, with its count and the lines around it, then other lines that
 * tell of trouble, and the log's start and end. A log that fits is left as it is. Redact it first.
 */
export function reduceLog(text: string, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  const lines = cleanText(text).trimEnd().split('\n');
  const kept = new Map<number, string>();
  const counts = new Map<number, number>();
  let room = tokens - gapTokens * 3;

  const keep = ({ first, last, count = 1 }: Passage): boolean => {
    const fresh: [number, string][] = [];
    let cost = kept.has(first - 1) || kept.has(last + 1) ? 0 : gapTokens;
    for (let index = Math.max(first, 0); index <= Math.min(last, lines.length - 1) && cost <= room; index++) {
      if (kept.has(index)) continue;
      const line = shortenMiddle(lines[index] ?? '', Math.min(longestLineTokens, tokens / 4));
      fresh.push([index, line]);
      cost += estimateTokens(line) + 1;
    }
    if (fresh.length === 0) return true;
    if ((cost += count > 1 ? gapTokens : 0) > room) return false;
    room -= cost;
    for (const [index, line] of fresh) kept.set(index, line);
    if (count > 1) counts.set(last, count);
    return true;
  };

  const all = parseFailures(text);
  // The first failure is often the cause, and the last the one that ended the run.
  const most = Math.max(1, Math.floor((tokens * 0.7) / leastFailureTokens));
  const failures = all.length > most ? [...all.slice(0, most - 1), ...all.slice(-1)] : all;
  const share = (tokens * 0.7) / failures.length;
  const passages: Passage[] = [];
  const apart: string[] = [];
  for (const failure of failures) {
    const passage = firstPrinted(failure, lines, passages.at(-1)?.first ?? 0);
    const fits = passage && estimateTokens(lines.slice(passage.first, passage.last + 1).join('\n')) <= share;
    if (passage) passages.push(passage);
    if (passage && fits && keep(passage)) continue;
    const whole = estimateTokens(failure.text) > share * 3 ? `${headline(failure)}\n${failure.text}` : failure.text;
    const short = `${shortenMiddle(whole, share - gapTokens)}${failure.count > 1 ? `\n[${failure.count} times in all]` : ''}`;
    // A long report takes the place of its first line. One from a JSON log has no lines of its own.
    if (passage) kept.set(passage.first, short);
    else apart.push(short);
    room -= estimateTokens(short) + gapTokens;
  }
  if (failures.length < all.length) apart.push(`[${all.length - failures.length} more distinct failures are left out]`);

  const isInFailure = ({ first }: Passage): boolean =>
    passages.some((other) => other.first <= first && first <= other.last);
  const alarms = distinctAlarms(lines).filter((alarm) => !isInFailure(alarm));
  const around = (some: readonly Passage[], before: number, after: number): void => {
    for (const { first, last } of some) {
      keep({ first: first - before, last: first - 1 });
      keep({ first: last + 1, last: last + after });
    }
  };
  keep({ first: lines.length - 1, last: lines.length - 1 });
  around(passages, 1, 0);
  const shownAlarms = alarms.slice(0, 10).filter(keep);
  around(passages, linesBefore, linesAfter);
  keep({ first: lines.length - edgeLines, last: lines.length - 1 });
  keep({ first: 0, last: edgeLines - 1 });
  around([...shownAlarms, ...alarms.slice(10).filter(keep)], 2, 1);
  // With no failure to go by, the end of a log says the most.
  for (let index = lines.length - 1; all.length === 0 && index >= 0 && keep({ first: index, last: index });) index--;

  return shortenMiddle([...withGaps(kept, counts, lines.length), ...apart].join('\n'), tokens);
}

/** The kept lines in order, with how often each was printed and how much is left out between them. */
function withGaps(kept: ReadonlyMap<number, string>, counts: ReadonlyMap<number, number>, total: number): string[] {
  const parts: string[] = [];
  let next = 0;
  for (const [index, line] of [...kept].sort((a, b) => a[0] - b[0])) {
    if (index > next) parts.push(`[... ${index - next} lines left out ...]`);
    parts.push(line, ...(counts.has(index) ? [`[${counts.get(index)} times in all]`] : []));
    next = index + 1;
  }
  return next < total ? [...parts, `[... ${total - next} lines left out ...]`] : parts;
}
