import { declaredPythonPackages } from '../../languages/python/manifests';
import type { Failure } from '../../failures/failure';
import type { Patch } from '../../patch/patch';
import type { Project } from '../../system/project';
import { lineAfter, readChanges, type ChangedFile, type Located } from './changed-file';
import { readFailingCase, type FailingCase } from './failing-case';
import { findSites, userCalls, type Site } from './sites';
import { lastWord } from './syntax/nodes';
import type { Node } from './syntax/tree';
import { quote, wordsOf } from './words';
import { withSyntaxCorrected } from './syntax-repairs';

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

/** A finding about code in the patched file, which it quotes. */
export function findingAt(weight: Finding['weight'], { file, node }: Located, seen: string): Finding {
  return { weight, path: file.path, line: node.line, seen: `${seen}: ${quote(node.text)}` };
}

/** A finding about code of the original file, placed where that code used to be. */
export function findingAtLoss(weight: Finding['weight'], located: Located, seen: string): Finding {
  return { ...findingAt(weight, located, seen), line: lineAfter(located.file, located.node.line) };
}

/** A finding about a line of the patched file, for changes that are judged as text. */
export function findingOnLine(weight: Finding['weight'], file: ChangedFile, line: number, seen: string): Finding {
  const text = file.after.changedLines.has(line) ? file.after.lines[line - 1]?.trim() : undefined;
  return { weight, path: file.path, line, seen: text ? `${seen}: ${quote(text)}` : seen };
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
