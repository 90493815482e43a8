import { isDeepStrictEqual } from 'node:util';
import { lineChanges, withLineFeeds, type LineChange } from '../../patch/lines';
import type { FileChange, Patch } from '../../patch/patch';
import { withoutComments } from '../../system/comments';
import { roleOf, type Role } from './file-roles';
import { isFunction, isStatement } from './syntax/nodes';
import { readTree, type Node, type ShapeTable, type Tree } from './syntax/tree';
import { treeEdits, type TreeEdit } from './syntax/tree-edits';
import { surplus, wordsOf } from './words';

/** One side of a change. A file that does not exist is an empty one. */
export interface Version {
  readonly text: string;
  readonly lines: readonly string[];
  readonly tree: Tree | undefined;
  /** Empty when there is no tree. */
  readonly nodes: readonly Node[];
  /** Those nodes, without the functions that are the same on the other side. */
  readonly region: readonly Node[];
  /** Numbers of the lines that the other side lacks, whatever their indentation. */
  readonly changedLines: ReadonlySet<number>;
}

export interface ChangedFile {
  readonly path: string;
  readonly oldPath: string;
  readonly status: 'new' | 'edited' | 'deleted';
  readonly role: Role;
  readonly before: Version;
  readonly after: Version;
  readonly hunks: readonly LineChange[];
  readonly edits: readonly TreeEdit[];
}

export interface Located {
  readonly file: ChangedFile;
  readonly node: Node;
}

const definesTests =
  /^class \w+\((unittest\.)?\w*TestCase\)|^(async )?def test_\w+\(.*\n(.*\n){0,30}?\s+assert |(from|require\() ?['"](node:test|@jest\/globals|vitest)['"]/m;

function lineNumbers(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, index) => from + index + 1);
}

function regionOf(own: Tree | undefined, other: Tree | undefined): Node[] {
  const definitions = (tree: Tree | undefined): Node[] =>
    tree?.root
      .walk((node) => node.parent !== undefined && isFunction(node.parent))
      .filter((node) => isFunction(node) && isStatement(node)) ?? [];
  const changed = new Set(surplus(definitions(own), definitions(other), (node) => node.shape));
  const unchanged = new Set(definitions(own).filter((node) => !changed.has(node)));
  return own?.root.walk((node) => unchanged.has(node)) ?? [];
}

async function readChange(change: FileChange, shapes: ShapeTable): Promise<ChangedFile> {
  const oldPath = change.renamedFrom ?? change.path;
  const [before, after] = [withLineFeeds(change.before ?? ''), withLineFeeds(change.after ?? '')];
  const [oldLines = [], newLines = []] = [before, after].map((text) => (text === '' ? [] : text.split('\n')));
  const hunks = lineChanges(
    oldLines.map((line) => line.trim()),
    newLines.map((line) => line.trim()),
  );
  const [oldTree, newTree] = [await readTree(oldPath, before, shapes), await readTree(change.path, after, shapes)];
  const role = roleOf(oldPath, before || after);
  return {
    path: change.path,
    oldPath,
    status: change.before === null ? 'new' : change.after === null ? 'deleted' : 'edited',
    role: role === 'source' && definesTests.test(before) ? 'test' : role,
    before: {
      text: before,
      lines: oldLines,
      tree: oldTree,
      nodes: oldTree?.nodes ?? [],
      region: regionOf(oldTree, newTree),
      changedLines: new Set(hunks.flatMap((hunk) => lineNumbers(hunk.start, hunk.end))),
    },
    after: {
      text: after,
      lines: newLines,
      tree: newTree,
      nodes: newTree?.nodes ?? [],
      region: regionOf(newTree, oldTree),
      changedLines: new Set(hunks.flatMap((hunk) => lineNumbers(hunk.newStart, hunk.newEnd))),
    },
    hunks,
    edits: oldTree && newTree ? treeEdits(oldTree.root, newTree.root) : [],
  };
}

interface Reading {
  readonly changes: readonly FileChange[];
  readonly files: Promise<ChangedFile[]>;
  readonly shapes: ShapeTable;
}

// The search for risks and the masking check read the same patch, and a large file's trees take 100 MB.
let lastReading: WeakRef<Reading> | undefined;

export function readChanges({ changes }: Patch): Reading {
  const last = lastReading?.deref();
  if (last && isDeepStrictEqual(last.changes, changes)) return last;
  const shapes: ShapeTable = new Map();
  const reading = { changes, shapes, files: Promise.all(changes.map((change) => readChange(change, shapes))) };
  lastReading = new WeakRef(reading);
  return reading;
}

function touches(version: Version, node: Node): boolean {
  for (let line = node.line; line <= node.endLine; line++) if (version.changedLines.has(line)) return true;
  return false;
}

/** Names a construct so that both sides of a patch can be counted. Undefined or false for any other node. */
export type KeyOf = (node: Node, file: ChangedFile) => string | number | false | undefined;

function difference(files: readonly ChangedFile[], side: 'before' | 'after', keyOf: KeyOf): Located[] {
  const collect = (which: 'before' | 'after'): (Located & { key: unknown; touched: boolean })[] =>
    files.flatMap((file) =>
      file[which].region.flatMap((node) => {
        const key = keyOf(node, file);
        return key === undefined || key === false ? [] : [{ file, node, key, touched: touches(file[which], node) }];
      }),
    );
  // Untouched constructs take their partners first, so that what is left over is on a changed line.
  const own = collect(side).sort((a, b) => Number(a.touched) - Number(b.touched));
  return surplus(own, collect(side === 'after' ? 'before' : 'after'), (found) => found.key).filter(
    ({ file, node }) => !(file.before.tree?.hasError && survivesInText(file, side, node)),
  );
}

/** A tree with a syntax error misses constructs that its text has, so the text decides. */
function survivesInText(file: ChangedFile, side: 'before' | 'after', node: Node): boolean {
  const wording = (text: string): string => wordsOf(text).join(' ');
  return wording(file[side === 'after' ? 'before' : 'after'].text).includes(wording(node.text));
}

/** The constructs that the patch adds. One that only moved, even to another file, is not added. */
export function gained(files: readonly ChangedFile[], keyOf: KeyOf): Located[] {
  return difference(files, 'after', keyOf);
}

export function lost(files: readonly ChangedFile[], keyOf: KeyOf): Located[] {
  return difference(files, 'before', keyOf);
}

type Match = { line: number; text: string };

/** The matches of a global pattern that `side` has and the other side lacks, with their lines. */
export function unmatchedText(
  file: ChangedFile,
  side: 'before' | 'after',
  pattern: RegExp,
  prepare: (text: string) => string = (text) => text,
): Match[] {
  const find = (version: Version): Match[] => {
    const text = prepare(version.text);
    let [line, offset] = [1, 0];
    return [...text.matchAll(pattern)].map((match) => {
      for (; offset < match.index; offset++) if (text[offset] === '\n') line++;
      return { line, text: match[0] };
    });
  };
  const touched = (match: { line: number }): number => Number(file[side].changedLines.has(match.line));
  const own = find(file[side]).sort((a, b) => touched(a) - touched(b));
  return surplus(own, find(file[side === 'after' ? 'before' : 'after']), (match) => match.text.replace(/\s+/g, ''));
}

/** The same, outside comments. */
export function unmatchedCode(file: ChangedFile, side: 'before' | 'after', pattern: RegExp): Match[] {
  return unmatchedText(file, side, pattern, (text) => withoutComments(file.path, text));
}

export function codeLines(file: ChangedFile, version: Version): string[] {
  return withoutComments(file.path, version.text).split('\n');
}

/** The line of the patched file at which a line of the original now stands, or stood. */
export function lineAfter(file: ChangedFile, line: number): number {
  const hunk = file.hunks.findLast((candidate) => candidate.start < line);
  if (!hunk) return line;
  return line <= hunk.end ? hunk.newStart + 1 : line - hunk.end + hunk.newEnd;
}

/** The first line of the patched file that differs. */
export function firstChange(file: ChangedFile): number {
  return (file.hunks[0]?.newStart ?? 0) + 1;
}

export function changedText({ lines, changedLines }: Version): string {
  return [...changedLines].map((line) => lines[line - 1]).join('\n');
}
