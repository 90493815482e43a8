import type { Failure } from '../../failures/failure';
import { declaredPythonPackages } from '../../languages/python/manifests';
import type { Patch } from '../../patch/patch';
import type { Project } from '../../system/project';
import { lineAfter, readChanges, type ChangedFile, type Located, type LocatedLine } from './changed-file';
import { readFailingCase, type FailingCase } from './failing-case';
import { findSites, userCalls, type Site } from './sites';
import { withSyntaxCorrected } from './syntax-repairs';
import type { Node } from './syntax/node';
import { lastWord, quote, wordsOf } from './words';

export interface MaskingInput {
  readonly project: Project;
  readonly patch: Patch;
  readonly failure: Failure | null;
  /** Failures that showed once the earlier ones were fixed, and that the patch fixes too. */
  readonly laterFailures?: readonly Failure[];
  /** The failure was a failing test, which now passes. */
  readonly coveredByAssertion: boolean;
  /** For slow code or a leak: what the program prints, and has to go on printing. */
  readonly output?: string;
}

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
export function findingAt(weight: Finding['weight'], place: Located | LocatedLine, seen: string): Finding {
  const { path, before, after } = place.file;
  if ('node' in place) {
    const { node } = place;
    const line = before.tree?.root.contains(node) ? lineAfter(place.file, node.line) : node.line;
    return { weight, path, line, seen: `${seen}: ${quote(node.text)}` };
  }
  const text = after.changedLines.has(place.line) ? after.lines[place.line - 1]?.trim() : undefined;
  return { weight, path, line: place.line, seen: text ? `${seen}: ${quote(text)}` : seen };
}

export function masks(seen: string, places: readonly (Located | LocatedLine)[]): Finding[] {
  return places.map((place) => findingAt('masks', place, seen));
}

export function doubts(seen: string, places: readonly (Located | LocatedLine)[]): Finding[] {
  return places.map((place) => findingAt('doubt', place, seen));
}

/** A statement that a failure passed through, wherever it now stands, or a call of a function that one did. */
export function isFailingCode({ failingStatements, failingFunctions }: MaskingContext, node: Node): boolean {
  return failingStatements.some(({ shape }) => shape === node.shape) || failingFunctions.has(node.calledName);
}

export function errorTextOf(failures: readonly Failure[]): string {
  const errors = failures.flatMap((failure) => [failure, ...failure.causes]);
  return [
    ...errors.map((error) => `${error.type ?? ''}: ${error.message.slice(0, 4000)}`),
    ...failures.flatMap((failure) => /\bTS\d{4,5}\b/.exec(failure.text) ?? []),
  ].join('\n');
}

const manifestNames = ['requirements.txt', 'requirements-dev.txt', 'pyproject.toml', 'Pipfile'];

export async function readContext(input: MaskingInput): Promise<MaskingContext> {
  const failures = [...(input.failure ? [input.failure] : []), ...(input.laterFailures ?? [])];
  const reading = readChanges(withSyntaxCorrected(input.patch, failures));
  const files = await reading.files;
  const errorText = errorTextOf(failures);
  const sites = findSites(input.project.root, files, failures, !input.failure);
  const addsFile = files.some((file) => file.status === 'new' || file.path !== file.oldPath);
  return {
    files,
    sources: files.filter((file) => file.role === 'source'),
    failures,
    covered: input.coveredByAssertion,
    output: input.output,
    sites,
    failingStatements: sites.flatMap(({ statement }) => statement ?? []),
    failingNodes: sites.flatMap(({ statement }) => statement?.ownNodes() ?? []),
    errorText,
    reportedWords: new Set(wordsOf(errorText)),
    failingFunctions: new Set(
      failures
        .flatMap(userCalls)
        .flatMap(({ frame }) => (frame.function?.match(/[\w$]$/) ? [lastWord(frame.function)] : [])),
    ),
    failingCase: await readFailingCase(input.project, failures, reading.shapes),
    dependencies: await declaredPythonPackages(input.project, addsFile ? manifestNames : []),
  };
}
