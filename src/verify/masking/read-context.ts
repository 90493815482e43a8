import type { Failure } from '../../failures/failure';
import { declaredPythonPackages } from '../../languages/python/manifests';
import type { Patch } from '../../patch/patch';
import type { Project } from '../../system/project';
import { readChanges } from './changed-file';
import type { MaskingContext } from './detector';
import { readFailingCase } from './failing-case';
import { findSites, userCalls } from './sites';
import { withSyntaxCorrected } from './syntax-repairs';
import { lastWord, wordsOf } from './words';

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
