import path from 'node:path';
import { Codebase } from '../../../context/code/codebase';
import { locateFailure } from '../../../context/locate';
import type { Failure } from '../../../failures/failure';
import type { Project } from '../../../system/project';
import type { Recipe } from '../../../system/recipe';
import type { Diagnosis } from '../../fixer';
import type { EnvironmentCheck } from './check';
import { missingNodePackage } from './node-package';
import { missingPythonPackage } from './python-package';
import { unsetVariable } from './variable';

const checks: readonly EnvironmentCheck[] = [missingPythonPackage, missingNodePackage, unsetVariable];

/** The step that the user should take, when the failure is surely one that no code change mends. */
export async function diagnoseEnvironment(
  { project, failure, recipe }: { project: Project; failure: Failure; recipe?: Recipe | null },
  signal: AbortSignal = new AbortController().signal,
): Promise<Diagnosis | undefined> {
  const codebase = new Codebase(project, signal);
  const overlay = new Map(
    [...project.overlay].flatMap(([file, text]) =>
      text === null ? [] : [[path.join(project.root, file), text] as const],
    ),
  );
  const located = await locateFailure(failure, { roots: [project.root], cwd: recipe?.cwd, overlay });
  const file = located.kind === 'found' ? await codebase.open(located.path) : undefined;
  const line = located.kind === 'found' ? located.line : 0;
  for (const check of checks) {
    const advice = await check({ failure, codebase, file, line, recipe: recipe ?? undefined });
    if (advice) return { ...advice, manualChecks: ['Run the command again afterwards.'] };
  }
  return undefined;
}
