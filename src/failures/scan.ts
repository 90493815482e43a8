import { limits } from '../system/limits';
import { decodeLog } from './decode';
import type { Failure } from './failure';
import { fingerprint } from './identity';
import type { FoundFailure } from './report-reader';
import { FailureScanner } from './scanner';

const mostDistinctInStream = 2_000;

/** The failures in a text, in printed order, with repeats merged and counted. */
export function parseFailures(text: string): Failure[] {
  const tally = new Tally(Infinity);
  const scanner = new FailureScanner((each) => tally.add(each));
  scanner.push(text);
  scanner.end();
  return tally.failures();
}

/** Like `parseFailures`, for bytes and in bounded memory. `notes` name each limit that cut something. */
export async function scanStream(
  bytes: AsyncIterable<Uint8Array>,
  signal?: AbortSignal,
): Promise<{ failures: Failure[]; notes: string[] }> {
  const tally = new Tally(mostDistinctInStream);
  const scanner = new FailureScanner((each) => tally.add(each));
  for await (const text of decodeLog(bytes, signal)) scanner.push(text);
  scanner.end();

  const notes: string[] = [];
  if (scanner.hasCutLine) notes.push(`A line was cut at the limit of ${limits.lineBytes / 2 ** 20} MiB for one line.`);
  if (tally.hasCutFailure) notes.push('A failure was past the size limit for one failure, so only part of it is kept.');
  if (tally.leftOut > 0) {
    notes.push(
      `The list stops at the limit of ${mostDistinctInStream} different failures; ${tally.leftOut} more are left out.`,
    );
  }
  return { failures: tally.failures(), notes };
}

class Tally {
  leftOut = 0;
  hasCutFailure = false;
  private readonly entries = new Map<string, { failure: Failure; order: number; count: number }>();

  constructor(private readonly capacity: number) {}

  add({ failure, order, isCut }: FoundFailure): void {
    this.hasCutFailure ||= isCut;
    const key = fingerprint(failure);
    const entry = this.entries.get(key);
    if (entry) {
      entry.count++;
      if (order < entry.order) Object.assign(entry, { order, failure: structuredClone(failure) });
    } else if (this.entries.size >= this.capacity) this.leftOut++;
    // A failure's strings are slices that keep whole chunks of the input alive. The copy's are not.
    else this.entries.set(key, { failure: structuredClone(failure), order, count: 1 });
  }

  failures(): Failure[] {
    return [...this.entries.values()]
      .sort((a, b) => a.order - b.order)
      .map(({ failure, count }) => ({ ...failure, count }));
  }
}
