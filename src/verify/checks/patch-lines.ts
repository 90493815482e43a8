import path from 'node:path';
import { diffLines } from 'diff';
import type { Failure, Location } from '../../failures/failure';
import type { FileChange, Patch } from '../../patch/patch';
import { pathWithin } from '../../system/project';

interface LineMap {
  readonly change: FileChange;
  /** By line before the patch: its line afterwards. A replaced line gets the first line of what replaced it. */
  readonly moved: number[];
  /** Lines afterwards that the patch wrote. */
  readonly written: Set<number>;
  /** Lines before that the patch replaced, or wrote just above. */
  readonly touched: Set<number>;
}

/** Past this many differing lines a file counts as rewritten, which keeps the comparison quick. */
const maxEditLength = 2000;

export const wordsIn = (line = ''): Set<string> => new Set(line.match(/[\p{L}\p{N}_$]+/gu));

const notDefined = /^(?:name ')?([\p{L}\p{N}_$]+)'? is not defined/u;
const lackMessages = [
  notDefined,
  /^(?!'NoneType').* has no attribute '(\w+)'/,
  /([\w$]+) is not a function$/m,
  /^(?:Class constructor|Constructor) ([\w$]+) .*'new'/,
  /(?:Cannot find name|Property|cannot import name|unexpected keyword argument|export named) '([\w$]+)'/,
  /^(\w+)\. Did you mean: /,
  /^'(\w+)'(?:$| is an invalid keyword argument)/,
];

export const undefinedName = ({ message }: Failure): string | undefined => notDefined.exec(message)?.[1];

/** The name that a failure says is missing or misused. */
export function lackedName({ type, message }: Failure): string | undefined {
  // An enumeration of Python 3.11 gives the bare name.
  if (type === 'AttributeError' && /^\w+$/.test(message)) return message;
  return lackMessages.map((pattern) => pattern.exec(message.slice(0, 500))?.[1]).find(Boolean);
}

function mapLines(change: FileChange): LineMap {
  const map: LineMap = { change, moved: [0], written: new Set(), touched: new Set() };
  const [before, after] = [change.before ?? '', change.after ?? ''];
  const parts = diffLines(before, after, { maxEditLength, ignoreNewlineAtEof: true, stripTrailingCr: true }) ?? [
    { removed: true, added: false, count: before.split('\n').length },
    { removed: false, added: true, count: after.split('\n').length },
  ];
  let line = 1;
  for (const [index, { added, removed, count }] of parts.entries()) {
    for (let step = 0; step < count; step++) {
      if (removed || (added && !parts[index - 1]?.removed)) map.touched.add(map.moved.length);
      if (added) map.written.add(line++);
      else map.moved.push(removed ? line : line++);
    }
  }
  return map;
}

/** Whether a path, as a program printed it, is this project file. Compilers print them relative to some folder. */
export function namesFile(root: string, printed: string, file: string): boolean {
  if (path.isAbsolute(printed)) return pathWithin(root, printed) === file;
  return `/${file}`.endsWith(`/${printed.replaceAll('\\', '/').replace(/^(\.\.?\/)+/, '')}`);
}

/** Relates the places that a run printed before the patch to those that it prints after. */
export class PatchLines {
  readonly maps: readonly LineMap[];

  constructor(
    readonly root: string,
    patch: Patch,
  ) {
    this.maps = patch.changes.map(mapLines);
  }

  isPatched(after: Location): boolean {
    return this.mapAfter(after) !== undefined;
  }

  isWritten(after: Location): boolean {
    return this.mapAfter(after)?.written.has(after.line) ?? false;
  }

  /** Whether a failure is at a line that the patch wrote, over a name which that line held before: a second typo on it. */
  keepsTypo(after: Failure): boolean {
    const [{ location }, name] = [after, lackedName(after)];
    const map = location && this.mapAfter(location);
    if (!location || !map?.written.has(location.line) || name === undefined) return false;
    let first = location.line;
    while (map.written.has(first - 1)) first--;
    return (map.change.before ?? '')
      .split('\n')
      .some((text, index) => map.moved[index + 1] === first && wordsIn(text).has(name));
  }

  /** Whether a failure lies in what the patch wrote. */
  isToBlame(after: Failure): boolean {
    return after.location !== null && this.isWritten(after.location) && !this.keepsTypo(after);
  }

  /** Whether a word is in a line that the patch changes, or in the name of a file that it moves or deletes. */
  involves(word: string): boolean {
    return this.maps.some(({ change, touched, written }) =>
      [
        ...(change.before ?? '').split('\n').filter((_, index) => touched.has(index + 1)),
        ...(change.after ?? '').split('\n').filter((_, index) => written.has(index + 1)),
        change.renamedFrom ?? (change.after === null ? change.path : ''),
      ].some((text) => text.includes(word)),
    );
  }

  /** Whether the patch rewrites the line that an unpatched run names, so that it no longer holds `word`. */
  replacesWord(before: Location, word: string): boolean {
    const map = this.maps.find(({ change }) => namesFile(this.root, before.file, change.path));
    const line = map?.moved[before.line];
    if (!map || line === undefined || !map.written.has(line)) return false;
    const holds = (text: string | null, number: number): boolean => wordsIn(text?.split('\n')[number - 1]).has(word);
    return holds(map.change.before, before.line) && ![...map.written].some((number) => holds(map.change.after, number));
  }

  /** Positive when `after` lies below where `before` now is. Undefined for different files. */
  distance(before: Location, after: Location): number | undefined {
    const map = this.maps.find(({ change }) => namesFile(this.root, before.file, change.renamedFrom ?? change.path));
    if (!map) return before.file === after.file ? after.line - before.line : undefined;
    return map === this.mapAfter(after) ? after.line - (map.moved[before.line] ?? before.line) : undefined;
  }

  private mapAfter({ file }: Location): LineMap | undefined {
    return this.maps.find(({ change }) => namesFile(this.root, file, change.path));
  }
}
