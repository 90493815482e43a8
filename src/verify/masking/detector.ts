// What a detector is given, and what it gives back.
import type { Failure } from '../../failures/failure';
import { lineAfter, type ChangedFile, type NodeInFile, type LocatedLine } from './changed-file';
import type { FailingCase } from './failing-case';
import type { Site } from './sites';
import type { Node } from './syntax/node';
import { quoteCode } from './words';

/** All that a detector may look at. */
export interface MaskingContext {
  readonly files: readonly ChangedFile[];
  /** The changed files that are the program itself. */
  readonly sources: readonly ChangedFile[];
  readonly failures: readonly Failure[];
  readonly covered: boolean;
  readonly output: string | undefined;
  readonly sites: readonly Site[];
  /** The statements of those sites. */
  readonly failingStatements: readonly Node[];
  /** Their nodes, without the statements nested in them. */
  readonly failingNodes: readonly Node[];
  /** Each failure's type and message, with those of its causes and any TypeScript error code. Empty when no failure is known. */
  readonly errorText: string;
  /** The words of the messages: among them any name or key that is reported missing. */
  readonly reportedWords: ReadonlySet<string>;
  /** The names of the user's functions that the failures passed through. */
  readonly failingFunctions: ReadonlySet<string>;
  readonly failingCase: FailingCase;
  /** The project's Python dependencies. Read only when the patch makes a file that could stand in for one. */
  readonly dependencies: ReadonlyMap<string, string>;
}

export interface Finding {
  /** `masks` hides the failure. `doubt` may be right, but only the user can say. */
  readonly weight: 'masks' | 'doubt';
  readonly path: string;
  readonly line: number;
  /** Completes "path:line …". */
  readonly seen: string;
  /** The finding is an edit of an existing test, or of what one relies on. */
  readonly editsTest?: boolean;
}

export type Detector = (context: MaskingContext) => Finding[];

/** It quotes the code. Code of the original file is placed where it used to be. */
export function findingAt(weight: Finding['weight'], place: NodeInFile | LocatedLine, seen: string): Finding {
  const { path, before, after } = place.file;
  if ('node' in place) {
    const { node } = place;
    const line = before.tree?.root.contains(node) ? lineAfter(place.file, node.line) : node.line;
    return { weight, path, line, seen: `${seen}: ${quoteCode(node.text)}` };
  }
  const text = after.changedLines.has(place.line) ? after.lines[place.line - 1]?.trim() : undefined;
  return { weight, path, line: place.line, seen: text ? `${seen}: ${quoteCode(text)}` : seen };
}

export function masks(seen: string, places: readonly (NodeInFile | LocatedLine)[]): Finding[] {
  return places.map((place) => findingAt('masks', place, seen));
}

export function doubts(seen: string, places: readonly (NodeInFile | LocatedLine)[]): Finding[] {
  return places.map((place) => findingAt('doubt', place, seen));
}

/** A statement that a failure passed through, wherever it now stands, or a call of a function that one did. */
export function isFailingCode({ failingStatements, failingFunctions }: MaskingContext, node: Node): boolean {
  return failingStatements.some(({ shape }) => shape === node.shape) || failingFunctions.has(node.calledName);
}
