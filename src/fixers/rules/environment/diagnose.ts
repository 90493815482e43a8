import path from 'node:path';
import { locateFailure } from '../../../context/locate';
import type { Failure } from '../../../failures/failure';
import type { Project } from '../../../system/project';
import type { Recipe } from '../../../system/recipe';
import type { Diagnosis } from '../../fixer';
import { readInput } from '../input';
import { environmentRules, rulesFor } from '../registry';

/** The step that the user should take, when the failure is surely one that no code change mends. */
export async function diagnoseEnvironment(
  { project, failure, recipe }: { project: Project; failure: Failure; recipe?: Recipe | null },
  signal: AbortSignal = new AbortController().signal,
): Promise<Diagnosis | undefined> {
  const overlay = new Map(
    [...project.overlay].flatMap(([file, text]) =>
      text === null ? [] : [[path.join(project.root, file), text] as const],
    ),
  );
  const located = await locateFailure(failure, { roots: [project.root], cwd: recipe?.cwd, overlay });
  const place = located.kind === 'found' ? located : null;
  const evidence = { sections: [], omitted: [], notes: [], files: [] };
  const request = { project, failure, place, evidence, revisions: [], emit: () => undefined };
  const { codebase, file, line = 0, frames } = await readInput(request, signal);
  for (const { id, propose } of rulesFor(environmentRules, failure.language)) {
    const advice = await propose({ failure, codebase, file, line, frames, recipe: recipe ?? undefined });
    if (advice) return { ...advice, manualChecks: ['Run the command again afterwards.'], rules: [id] };
  }
  return undefined;
}
