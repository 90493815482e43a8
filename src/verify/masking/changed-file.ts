import { isDeepStrictEqual } from 'node:util';
import { lineChanges, withLineFeeds, type LineChange } from '../../patch/lines';
import type { FileChange, Patch } from '../../patch/patch';
import { withoutComments } from '../../system/comments';
import { roleOf, type FileRole } from './file-roles';
import type { Node } from './syntax/node';
import { isFunction, isStatement } from './syntax/kinds';
import { readTree, type ShapeTable, type Tree } from './syntax/tree';
import { treeEdits, type TreeEdit } from './syntax/tree-edits';
import { surplus, wordsOf } from './words';

/** One side of a change. A file that does not exist is an empty one. */
export interface FileVersion {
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
  readonly role: FileRole;
  readonly before: FileVersion;
  readonly after: FileVersion;
  readonly hunks: readonly LineChange[];
  readonly edits: readonly TreeEdit[];
}

export interface NodeInFile {
  readonly file: ChangedFile;
  readonly node: Node;
}

/** A line of the patched file, for changes that are judged as text. */
export interface LocatedLine {
  readonly file: ChangedFile;
  readonly line: number;
}

const definesTests =
  /^class \w+\((unittest\.)?\w*TestCase\)|^(async )?def test_\w+\(.*\n(.*\n){0,30}?\s+assert |(from|require\() ?['"](node:test|@jest\/globals|vitest)['"]/m;

const linesOf = (text: string): string[] => (text === '' ? [] : text.split('\n'));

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

function versionOf(text: string, tree: Tree | undefined, other: Tree | undefined, changed: number[]): FileVersion {
  const [nodes, region] = [tree?.nodes ?? [], regionOf(tree, other)];
  return { text, lines: linesOf(text), tree, nodes, region, changedLines: new Set(changed) };
}

async function readChange(change: FileChange, shapes: ShapeTable): Promise<ChangedFile> {
  const oldPath = change.renamedFrom ?? change.path;
  const [before, after] = [withLineFeeds(change.before ?? ''), withLineFeeds(change.after ?? '')];
  const trimmed = (text: string): string[] => linesOf(text).map((line) => line.trim());
  const hunks = lineChanges(trimmed(before), trimmed(after));
  const removed = hunks.flatMap(({ start, end }) => lineNumbers(start, end));
  const added = hunks.flatMap(({ newStart, newEnd }) => lineNumbers(newStart, newEnd));
  const [oldTree, newTree] = [await readTree(oldPath, before, shapes), await readTree(change.path, after, shapes)];
  const role = roleOf(oldPath, before || after);
  return {
    path: change.path,
    oldPath,
    status: change.before === null ? 'new' : change.after === null ? 'deleted' : 'edited',
    role: role === 'source' && definesTests.test(before) ? 'test' : role,
    before: versionOf(before, oldTree, newTree, removed),
    after: versionOf(after, newTree, oldTree, added),
    hunks,
    edits: oldTree && newTree ? treeEdits(oldTree.root, newTree.root) : [],
  };
}

interface ReadChanges {
  readonly changes: readonly FileChange[];
  readonly files: Promise<ChangedFile[]>;
  readonly shapes: ShapeTable;
}

// The search for risks and the masking check read the same patch, and a large file's trees take 100 MB.
let lastReading: WeakRef<ReadChanges> | undefined;

export function readChanges({ changes }: Patch): ReadChanges {
  const last = lastReading?.deref();
  if (last && isDeepStrictEqual(last.changes, changes)) return last;
  const shapes: ShapeTable = new Map();
  const reading = { changes, shapes, files: Promise.all(changes.map((change) => readChange(change, shapes))) };
  lastReading = new WeakRef(reading);
  return reading;
}

type SideName = 'before' | 'after';
const otherSide = (side: SideName): SideName => (side === 'after' ? 'before' : 'after');

/** Something on one side of a patch. It has a partner on the other side if one there has its key. */
export interface Counted {
  readonly key: unknown;
  readonly isOnChangedLine: boolean;
}

/** Untouched items take their partners first, so that what is left over is on a changed line. */
export function unpartnered<Item extends Counted>(side: SideName, collect: (side: SideName) => Item[]): Item[] {
  const own = collect(side).sort((a, b) => Number(a.isOnChangedLine) - Number(b.isOnChangedLine));
  return surplus(own, collect(otherSide(side)), ({ key }) => key);
}

/** Names a construct so that both sides of a patch can be counted. Undefined or false for any other node. */
type KeyOf = (node: Node, file: ChangedFile) => string | number | false | undefined;

function difference(files: readonly ChangedFile[], side: SideName, keyOf: KeyOf): NodeInFile[] {
  const collect = (which: SideName): (NodeInFile & Counted)[] =>
    files.flatMap((file) =>
      file[which].region.flatMap((node) => {
        const key = keyOf(node, file);
        if (key === undefined || key === false) return [];
        const isOnChangedLine = lineNumbers(node.line - 1, node.endLine).some((line) =>
          file[which].changedLines.has(line),
        );
        return { file, node, key, isOnChangedLine };
      }),
    );
  // A tree with a syntax error misses constructs that its text has, so the text decides.
  const wording = (text: string): string => wordsOf(text).join(' ');
  return unpartnered(side, collect).filter(
    ({ file, node }) =>
      !(file.before.tree?.hasError && wording(file[otherSide(side)].text).includes(wording(node.text))),
  );
}

/** The constructs that the patch adds. One that only moved, even to another file, is not added. */
export function gained(files: readonly ChangedFile[], keyOf: KeyOf): NodeInFile[] {
  return difference(files, 'after', keyOf);
}

export function lost(files: readonly ChangedFile[], keyOf: KeyOf): NodeInFile[] {
  return difference(files, 'before', keyOf);
}

/** Each node that stands in the place of another, `old`. */
export function replacements(files: readonly ChangedFile[]): (NodeInFile & { old: Node })[] {
  return files.flatMap((file) =>
    file.edits.flatMap(({ before, after }) => (before && after ? { file, node: after, old: before } : [])),
  );
}

export function insertions(files: readonly ChangedFile[]): NodeInFile[] {
  return files.flatMap((file) =>
    file.edits.flatMap(({ before, after }) => (!before && after ? { file, node: after } : [])),
  );
}

/** The matches of a global pattern that `side` of a file has and its other side lacks. */
export function unmatchedText(
  files: readonly ChangedFile[],
  side: SideName,
  pattern: RegExp,
  prepare: (path: string, text: string) => string = (_, text) => text,
): (LocatedLine & { text: string })[] {
  return files.flatMap((file) =>
    unpartnered(side, (which) => {
      const text = prepare(file.path, file[which].text);
      let [line, offset] = [1, 0];
      return [...text.matchAll(pattern)].map(({ 0: match, index }) => {
        for (; offset < index; offset++) if (text[offset] === '\n') line++;
        return { line, match, key: match.replace(/\s+/g, ''), isOnChangedLine: file[which].changedLines.has(line) };
      });
    }).map(({ line, match }) => ({ file, line: side === 'after' ? line : lineAfter(file, line), text: match })),
  );
}

/** The same, outside comments. */
export function unmatchedCode(files: readonly ChangedFile[], side: SideName, pattern: RegExp): LocatedLine[] {
  return unmatchedText(files, side, pattern, withoutComments);
}

export function functionsNamed({ nodes }: FileVersion, name: string | undefined): Node[] {
  return nodes.filter((node) => isFunction(node) && node.definedName === name);
}

export function codeLines(file: ChangedFile, version: FileVersion): string[] {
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

export function changedText({ lines, changedLines }: FileVersion): string {
  return [...changedLines].map((line) => lines[line - 1]).join('\n');
}
