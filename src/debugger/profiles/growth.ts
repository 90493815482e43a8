import { totalAmount, type Measured } from './rows';

/** The memory that each place in the user's code holds at one moment. */
export interface MemorySnapshot {
  readonly at: number;
  readonly rows: readonly Measured[];
}

/** Less than this is a loop's variables, or the error of sampling. */
const leastBytes = 16 * 1024;
/** A run with fewer has no warm-up to leave out. */
export const leastSnapshots = 4;

const keyOf = ({ file, line, column }: Measured): string => `${file}:${line}:${column}`;

export function growthBetween(earlier: readonly Measured[], later: readonly Measured[]): Measured[] {
  const before = new Map(earlier.map((row) => [keyOf(row), row.amount]));
  const changes = later.map((row) => ({ ...row, amount: row.amount - (before.get(keyOf(row)) ?? 0) }));
  return changes.filter(({ amount }) => amount > 0);
}

/**
 * What grows after the first third of a run, and is still growing in its last part. A cache that fills and then stays
 * level is no leak, and nor is one large value that comes and goes.
 */
export function growthAfterWarmUp(snapshots: readonly MemorySnapshot[]): Measured[] {
  const start = snapshots.findIndex(({ rows }) => totalAmount(rows) > 0);
  const begun = snapshots.slice(Math.max(0, start));
  // What a function or a script held is freed when it returns, so the last snapshots may come too late.
  const largest = Math.max(...begun.slice(-3).map(({ rows }) => totalAmount(rows)));
  const run = begun.slice(0, begun.findLastIndex(({ rows }) => totalAmount(rows) >= largest / 2) + 1);
  const [first, last] = [run[0], run.at(-1)];
  if (!first || !last) return [];
  const at = (share: number): readonly Measured[] =>
    run.slice(0, -1).findLast((snapshot) => snapshot.at <= first.at + share * (last.at - first.at))?.rows ?? [];
  const [warm, late] = run.length < leastSnapshots ? [[], []] : [at(1 / 3), at(2 / 3)];
  const lately = new Map(growthBetween(late, last.rows).map((row) => [keyOf(row), row.amount]));
  return growthBetween(warm, last.rows).filter(
    (row) => row.amount >= leastBytes && (lately.get(keyOf(row)) ?? 0) >= row.amount / 20,
  );
}
