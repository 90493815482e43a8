import path from 'node:path';
import { languageOf, nodeTypes } from '../../languages';
import { textOrEmpty } from '../../files/read';
import { nearestOriginal, parseSourceMap } from '../../context/paths/map-lookup';
import { toOriginalSource } from '../../context/paths/original-source';
import { resolveLinks } from '../../system/files';
import { isLibraryPath } from '../../failures';
import { fileOf } from '../../probes/node/events.cjs';
import { probePath } from '../../system/assets';
import { describeAmount, type Profile, type ProfileRow } from '../../system/profile';
import { pathWithin } from '../../system/project';
import { descendantsOf, field, holdsLine, spanOf } from '../../languages/nodes';
import { withSyntaxTree } from '../../languages/syntax';

/** A measurement at a position in the code as it ran. */
export interface Measured {
  /** A path or a `file:` URL. */
  readonly file: string;
  readonly line: number;
  readonly column?: number;
  readonly function?: string;
  readonly amount: number;
}

/** Each script's source map, as a URL, for code that was compiled in memory. */
export type SourceMaps = Readonly<Record<string, string>>;

const mostRows = 30;

export const totalAmount = (rows: readonly { amount: number }[]): number =>
  rows.reduce((sum, { amount }) => sum + amount, 0);

/** The project path of a script or a module that is the user's own. */
export function ownPath(root: string, url: string): string | undefined {
  const file = fileOf(url);
  const inside = path.isAbsolute(file) && !file.startsWith(probePath('')) ? pathWithin(root, file) : undefined;
  return inside && !isLibraryPath(inside) ? inside : undefined;
}

async function functionAt(root: string, file: string, line: number): Promise<string> {
  const text = await textOrEmpty(path.join(root, file));
  const name = await withSyntaxTree(file, text, (tree) => {
    const around = descendantsOf(tree, ...nodeTypes('function')).findLast((node) => holdsLine(spanOf(node), line));
    return field(around, 'name')?.text;
  });
  return name ?? '<module>';
}

async function toRow(measured: Measured, root: string, maps: SourceMaps): Promise<ProfileRow | undefined> {
  const { line, column = 1, amount } = measured;
  const ran = measured.file.startsWith('file:') ? measured.file : resolveLinks(path.resolve(root, measured.file));
  const file = ownPath(root, ran);
  if (!file) return undefined;
  const name = measured.function ?? (await functionAt(root, file, line));
  const row = { function: name || (line === 1 && column === 1 ? '<module>' : '<anonymous>'), amount };
  const map = parseSourceMap(maps[path.join(root, file)] ?? '');
  const mapped = map && nearestOriginal(map, { line, column: column - 1 });
  const source = mapped?.source && ownPath(root, path.resolve(root, path.dirname(file), fileOf(mapped.source)));
  if (source) return { ...row, path: source, line: mapped.line ?? line };
  const start = { project: { root, overlay: new Map() }, path: file, line, column, notes: [] };
  const place =
    languageOf(file)?.name === 'javascript'
      ? await toOriginalSource(start, { file, line, function: name, library: false })
      : start;
  return { ...row, path: place.path, line: place.line };
}

/** The largest of the user's own measurements, at their places in the source. */
async function toRows(measured: readonly Measured[], root: string, maps: SourceMaps): Promise<ProfileRow[]> {
  const rows = new Map<string, ProfileRow>();
  for (const each of measured.toSorted((a, b) => b.amount - a.amount).slice(0, 4 * mostRows)) {
    const row = each.amount > 0 ? await toRow(each, root, maps) : undefined;
    const key = `${row?.path}:${row?.line}:${row?.function}`;
    if (row) rows.set(key, { ...row, amount: row.amount + (rows.get(key)?.amount ?? 0) });
  }
  const rounded = [...rows.values()].map((row) => ({ ...row, amount: Math.round(row.amount) }));
  return rounded
    .filter(({ amount }) => amount > 0)
    .sort((a, b) => b.amount - a.amount)
    .slice(0, mostRows);
}

/** Makes a profile of measurements from any source. `total` is for the whole program. */
export async function summarizeSamples(
  kind: Profile['kind'],
  measured: readonly Measured[],
  total: number,
  root: string,
  maps: SourceMaps = {},
): Promise<Profile> {
  const rows = await toRows(measured, root, maps);
  const whole = Math.max(Math.round(total), totalAmount(rows));
  const [top] = rows;
  const [all, most] = [whole, top?.amount ?? 0].map((amount) => describeAmount(kind, amount));
  const where = top && `${top.function} (${top.path}:${top.line})`;
  const summaries = {
    cpu: where
      ? `${where} took ${most} of the program's ${all} of CPU time, with the libraries that it called.`
      : `The program used ${all} of CPU time, too little of it in your own code to measure.`,
    memory: where
      ? `Memory grew by ${all} between snapshots, ${most} of it allocated in ${where}.`
      : 'No memory that your own code allocated kept growing between snapshots.',
  };
  return { kind, total: whole, rows, summary: summaries[kind], savedFile: null };
}
