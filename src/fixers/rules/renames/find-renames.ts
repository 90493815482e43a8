import path from 'node:path';
import type { Codebase } from '../../../context/code/codebase';
import { readOutline, type Definition } from '../../../context/code/outline';
import { isSourceFile } from '../../../context/code/search';
import { listFiles } from '../../../files/listing';
import { readProjectFile } from '../../../files/read';
import { holdsLine } from '../../../languages/nodes';
import { lineChanges } from '../../../patch/lines';
import type { FileChange } from '../../../patch/patch';
import { filterAsync } from '../../../system/lists';
import { escapeRegExp, linesOf } from '../../../system/text';

/** A name that a change gave up for another, at the place that defines it. */
export interface Rename {
  /** `top`: a file's own function, class or variable. `inner`: a member, a parameter, a key or a column. */
  readonly kind: 'top' | 'inner' | 'module';
  readonly old: string;
  readonly fresh: string;
  /** The project path of its definition. A module has its old one. */
  readonly path: string;
  /** The names of the function and the class that hold it. */
  readonly owners: readonly string[];
}

const leastLikeness = 0.8;
const mostLinePairs = 400;
const mostSiblings = 200;
const isWord = (token = ''): boolean => /^[\p{L}_$]/u.test(token);
const tokensOf = (text: string): string[] => text.match(/[\p{L}\p{N}_$]+|\S/gu) ?? [];

/** The share of the longer text's words and signs that the other has too. */
function likeness(first: readonly string[], second: readonly string[]): number {
  const left = new Map<string, number>();
  for (const token of first) left.set(token, (left.get(token) ?? 0) + 1);
  const shared = second.filter((token) => (left.set(token, (left.get(token) ?? 0) - 1).get(token) ?? 0) >= 0);
  return shared.length / Math.max(first.length, second.length, 1);
}

/** The names in which two lines differ, when they differ in nothing else. */
function swappedNames(before: string, after: string): [string, string][] {
  const [old, fresh] = [tokensOf(before), tokensOf(after)];
  const swaps = old.flatMap((token, index): [string, string][] =>
    token === fresh[index] ? [] : [[token, fresh[index] ?? '']],
  );
  return old.length === fresh.length && swaps.flat().every(isWord) ? swaps : [];
}

/** Pairs of a removed and an added line that stand in one place. Lines count from 1. */
function changedLines(old: readonly string[], fresh: readonly string[]): [number, number][] {
  const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, at) => from + at + 1);
  return lineChanges(old, fresh).flatMap(({ start, end, newStart, newEnd }) => {
    const [removed, added] = [range(start, end), range(newStart, newEnd)];
    if (removed.length === added.length) return removed.map((line, at): [number, number] => [line, added[at] ?? 0]);
    if (removed.length * added.length > mostLinePairs) return [];
    return removed.flatMap((line) => added.map((other): [number, number] => [line, other]));
  });
}

async function renamesInFile({ path: file, before, after }: FileChange): Promise<Rename[]> {
  const [old, fresh] = [linesOf(before ?? ''), linesOf(after ?? '')];
  const [oldOutline, outline] = [await readOutline(file, before ?? ''), await readOutline(file, after ?? '')];
  const bodyOf = (lines: readonly string[], { start, end }: Definition): string[] =>
    tokensOf(lines.slice(start - 1, end).join('\n'));
  return changedLines(old, fresh).flatMap(([oldLine, line]) =>
    swappedNames(old[oldLine - 1] ?? '', fresh[line - 1] ?? '').flatMap(([was, is]): Rename[] => {
      const holders = outline.definitions.filter((definition) => holdsLine(definition, line));
      const own = holders.findLast(({ names }) => names.includes(is));
      const earlier = oldOutline.definitions.find((other) => holdsLine(other, oldLine) && other.names.includes(was));
      const rename = { old: was, fresh: is, path: file, owners: holders.flatMap(({ names }) => names) };
      if (own && earlier) {
        // Another function in the place of one that was removed is no new name for it.
        const renamed = bodyOf(old, earlier).map((token) => (token === was ? is : token));
        const isSame = likeness(renamed, bodyOf(fresh, own)) >= leastLikeness;
        return isSame ? [{ ...rename, kind: own.parent ? 'inner' : 'top' }] : [];
      }
      const isGivenValue = new RegExp(`(?<![\\w$])${escapeRegExp(is)}["']?\\]?\\??\\s*(?::|=(?![=>]))`).test(
        fresh[line - 1] ?? '',
      );
      const isParameter = holders.some(({ kind, start }) => kind === 'function' && isInHeader(fresh, start, line));
      return isGivenValue || isParameter || !isSourceFile(file) ? [{ ...rename, kind: 'inner' }] : [];
    }),
  );
}

function isInHeader(lines: readonly string[], start: number, line: number): boolean {
  return !lines.slice(start - 1, line - 1).some((text) => /[:{]\s*$/.test(text));
}

/** A file that is gone, where one beside it has nearly its text. */
async function renamedModule({ project }: Codebase, change: FileChange): Promise<Rename[]> {
  const gone = change.renamedFrom ?? (change.after === null ? change.path : undefined);
  if (gone === undefined || !isSourceFile(gone)) return [];
  const { dir, ext, name } = path.posix.parse(gone);
  const siblings = (await listFiles(project)).files
    .map((file) => ({ file, ...path.posix.parse(file) }))
    .filter((other) => other.dir === dir && other.ext === ext && other.name !== name);
  const tokens = tokensOf(change.before ?? '');
  const isAlike = async ({ file }: { file: string }): Promise<boolean> =>
    likeness(tokens, tokensOf((await readProjectFile(project, file)) ?? '')) >= leastLikeness;
  const successors = change.renamedFrom
    ? siblings.filter(({ file }) => file === change.path)
    : await filterAsync(siblings.slice(0, mostSiblings), isAlike);
  return successors.map(({ name: fresh }) => ({ kind: 'module', old: name, fresh, path: gone, owners: [] }));
}

/** What the changes renamed. A name that went two ways is left out. */
export async function findRenames(codebase: Codebase, changes: readonly FileChange[]): Promise<Rename[]> {
  const all: Rename[] = [];
  for (const change of changes) {
    all.push(...(await renamedModule(codebase, change)));
    if (change.before !== null && change.after !== null) all.push(...(await renamesInFile(change)));
  }
  const olds = [...new Set(all.map(({ old }) => old))];
  return olds.flatMap((old) => {
    const same = all.filter((rename) => rename.old === old);
    const best = same.find(({ kind }) => kind !== 'inner') ?? same[0];
    const owners = same.flatMap((rename) => rename.owners);
    return best && same.every(({ fresh }) => fresh === best.fresh) ? [{ ...best, owners }] : [];
  });
}
