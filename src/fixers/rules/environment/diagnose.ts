import type { Recipe } from '../../../system/recipe';
import type { BareRequest, Diagnosis } from '../../fixer';
import { readRuleInput } from '../input';
import { environmentRules, rulesFor } from '../registry';

type EnvironmentRequest = Pick<BareRequest, 'project' | 'failure' | 'place' | 'tryPatch'> & {
  readonly recipe?: Recipe | null;
};

/** The step that the user should take, when the cause seems to lie outside the code. It is tried on the copy if it can be. */
export async function diagnoseEnvironment(
  { project, failure, place, recipe, tryPatch }: EnvironmentRequest,
  signal: AbortSignal = new AbortController().signal,
): Promise<Diagnosis | undefined> {
  const input = await readRuleInput({ project, failure, place }, signal);
  for (const { id, propose } of rulesFor(environmentRules, failure.language)) {
    const advice = await propose({ ...input, line: input.line ?? 0, recipe: recipe ?? undefined });
    if (!advice) continue;
    const { rootCause, userAction, followed } = advice;
    const tried = followed && (await tryPatch?.({ changes: [] }, followed));
    const isRefuted = tried && !tried.isFailureGone && tried.run.failures.some(({ type }) => type === failure.type);
    if (isRefuted) continue;
    const isActionProved = tried?.isFailureGone && tried.run.exitCode === 0;
    return { rootCause, userAction, isActionProved, manualChecks: ['Run the command again afterwards.'], rules: [id] };
  }
  return undefined;
}
