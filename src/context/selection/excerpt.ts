import { isComment } from '../../system/comments';
import type { SourceFile } from '../code/codebase';
import { holdsLine, type Span } from '../../languages/nodes';
import type { Definition } from '../code/outline';

/** Lower is shown sooner. A fraction orders excerpts of one kind. */
export const ranks = {
  failingCode: 0,
  loggedCode: 5,
  usedByFailingLine: 10,
  namedFile: 15,
  suspect: 17,
  failingImports: 20,
  nearCaller: 30,
  usedByFailingFunction: 40,
  farCaller: 50,
  usedIndirectly: 60,
  otherImports: 70,
  otherCell: 80,
  /** Shown only if there is room, and not reported when there is none. */
  filler: 100,
} as const;

/** A piece of a file that would help. */
export interface Excerpt {
  readonly file: SourceFile;
  /** The whole piece first, then smaller ones to settle for. */
  readonly sizes: readonly Span[];
  /** Shown with it, such as the first line of the function that it is part of. */
  readonly along?: readonly Span[];
  readonly rank: number;
  /** What it is, for the list of what was left out. */
  readonly name?: string;
  /** Why it is shown, for the model and the user. */
  readonly why?: string;
  /** A suspect or its caller, which is read before the rest whatever its rank. */
  readonly leads?: boolean;
}

export function because(why: string, excerpts: readonly Excerpt[]): Excerpt[] {
  return excerpts.map((excerpt) => ({ ...excerpt, why }));
}

export function windowAround(line: number, reach: number, within: Span): Span {
  return { start: Math.max(within.start, line - reach), end: Math.min(within.end, line + reach) };
}

export function wholeFile(file: SourceFile): Span {
  return { start: 1, end: file.lines.length };
}

/** The start of a span, at each of some lengths. */
export function firstLines({ start, end }: Span, lengths: readonly number[]): Span[] {
  return lengths.map((length) => ({ start, end: Math.min(end, start + length - 1) }));
}

/** In order, each joined to the one before it if `joins` says that the gap is small. */
export function joinSpans(spans: readonly Span[], joins: (end: number, start: number) => boolean): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && joins(last.end, start)) joined[joined.length - 1] = { start: last.start, end: Math.max(last.end, end) };
    else joined.push({ start, end });
  }
  return joined;
}

/** The function to show for a line. A callback or short inner function comes with the function that holds it. */
export function enclosingFunction(file: SourceFile, line: number): Definition | undefined {
  let found = file.definitions.findLast((item) => item.kind === 'function' && holdsLine(item, line));
  while (found?.parent?.kind === 'function' && found.parent.end - found.parent.start < 40) found = found.parent;
  return found;
}

/** The code around a frame's line: its function, else its top-level statement with what leads up to it. */
export function excerptAround(file: SourceFile, line: number, rank: number): Excerpt {
  const inFunction = enclosingFunction(file, line);
  let whole: Span = inFunction ?? windowAround(line, 20, wholeFile(file));
  const near = file.topLevelStatements.filter(({ start, end }) => end >= line - 12 && start <= line + 4);
  const kept = near.filter((item) => holdsLine(item, line) || item.end - item.start < 12);
  if (!inFunction && kept.some((item) => holdsLine(item, line))) {
    whole = { start: kept[0]?.start ?? line, end: kept.at(-1)?.end ?? line };
  }
  const sizes = [whole, ...[60, 25, 10, 3, 0].map((reach) => windowAround(line, reach, whole))];
  return { file, sizes, rank, name: inFunction?.names[0] };
}

/** A definition, or failing that its first lines. A long class is known well enough by its start. */
export function excerptOf(file: SourceFile, definition: Definition, rank: number): Excerpt {
  const sizes = firstLines(definition, definition.kind === 'function' ? [200, 40, 8] : [60, 20, 6]);
  return { file, sizes, rank, name: definition.names[0] };
}

const longestComment = 12;

/** An excerpt's sizes, led by one with the comment above it, which says what a function is meant to do. */
export function sizesWithComment({ file, sizes, rank }: Excerpt): readonly Span[] {
  const [whole] = sizes;
  if (!whole || rank >= ranks.farCaller) return sizes;
  if (!file.definitions.some(({ kind, start }) => kind === 'function' && start === whole.start)) return sizes;
  const start = file.lines.slice(0, whole.start - 1).findLastIndex((text) => !isComment(file.path, text)) + 2;
  return start < whole.start && whole.start - start <= longestComment ? [{ start, end: whole.end }, ...sizes] : sizes;
}

/** For a method: its class's first line and constructor, which say what the object holds. */
export function classContext(file: SourceFile, method: Definition | undefined, rank: number): Excerpt[] {
  const owner = method?.parent;
  if (owner?.kind !== 'class') return [];
  const members = file.definitions.filter(({ parent, kind }) => parent === owner && kind === 'function');
  const firstMethod = members[0]?.start ?? owner.end;
  const head = { ...owner, end: Math.max(owner.start, firstMethod - 1) };
  const constructors = members.filter(({ names: [name = ''] }) =>
    ['__init__', '__post_init__', 'constructor', 'new', ...owner.names].includes(name),
  );
  const excerpts = [head, ...constructors].map((item) => excerptOf(file, item, rank));
  return because(`the class of ${method?.names[0] ?? 'a method shown'}`, excerpts);
}

/** A file's top-level imports, one excerpt for each run of them. */
export function importExcerpts(file: SourceFile, rank: number): Excerpt[] {
  const functions = file.definitions.filter(({ kind }) => kind === 'function');
  const topLevel = file.imports.filter(({ start }) => !functions.some((item) => holdsLine(item, start)));
  const runs = joinSpans(topLevel, (end, start) => start <= end + 3);
  return runs.slice(0, 10).map((run) => ({ file, sizes: [run], rank, name: 'imports', why: 'imports' }));
}
