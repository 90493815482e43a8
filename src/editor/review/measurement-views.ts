import path from 'node:path';
import type { HangReport } from '../../debugger/hangs/hang-report';
import type { BarView, ComparisonView, HangView, ProfileView } from '../../protocol/findings';
import { describeAmount, type Profile, type ProfileRow } from '../../system/profile';

const shownRows = 12;
const comparedRows = 3;

export function hangView({ kind, summary, threads, handles }: HangReport): HangView {
  const stacks = threads.map(({ frames, ...thread }) => ({
    ...thread,
    frames: frames.map(({ file, line, function: name, library }) => ({ path: file, line, function: name, library })),
  }));
  return { kind, summary, handles, threads: stacks };
}

function bars(kind: Profile['kind'], profiles: readonly Profile[]): (amount: number) => BarView {
  const scale = Math.max(1, ...profiles.flatMap(({ total, rows }) => [total, rows[0]?.amount ?? 0]));
  return (amount) => ({ label: describeAmount(kind, amount), share: Math.max(0, amount / scale) });
}

export function profileView(profile: Profile): ProfileView {
  const { kind, summary, rows, savedFile } = profile;
  const bar = bars(kind, [profile]);
  return {
    kind,
    summary,
    rows: rows.slice(0, shownRows).map(({ amount, ...row }) => ({ ...row, bar: bar(amount) })),
    savedFile: savedFile && path.basename(savedFile),
  };
}

/** The whole program and its largest functions, on one scale. A patch moves lines, so functions match by name. */
export function comparisonView({ before, after }: { before: Profile; after: Profile }): ComparisonView {
  const bar = bars(before.kind, [before, after]);
  const isLike = (row: ProfileRow) => (other: ProfileRow) => other.path === row.path && other.function === row.function;
  const sum = ({ rows }: Profile, row: ProfileRow): BarView =>
    bar(rows.filter(isLike(row)).reduce((total, { amount }) => total + amount, 0));
  const largest = [...before.rows, ...after.rows]
    .sort((a, b) => b.amount - a.amount)
    .filter((row, index, all) => all.findIndex(isLike(row)) === index)
    .slice(0, comparedRows);
  const title = before.kind === 'cpu' ? 'CPU time of the whole program' : 'Growth of the whole program';
  return [
    { title, place: null, before: bar(before.total), after: bar(after.total) },
    ...largest.map((row) => ({
      title: row.function,
      place: { path: row.path, line: row.line },
      before: sum(before, row),
      after: sum(after, row),
    })),
  ];
}
