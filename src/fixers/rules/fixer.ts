import type { Project } from '../../system/project';
import type { BareRequest, Choice, Fixer, Proposal } from '../fixer';
import { readRuleInput, type RulesRequest } from './input';
import { patchFromChange } from './make-patch';
import { mostChoices } from './options';
import { changeRules, codeRules, rulesFor } from './registry';
import type { RuleChoices } from './rule';
import { settleByRuns } from './try-answers';

export const rulesFixer: Fixer<BareRequest> = { name: 'rules', propose: proposeByRules };

/** Fixes everyday mistakes with no model. Once a rule has offered choices, no later rule may settle the matter. */
export async function* proposeByRules(
  request: RulesRequest,
  signal: AbortSignal,
): AsyncGenerator<Proposal, void, unknown> {
  const input = await readRuleInput(request, signal);
  const { project, failure } = request;
  try {
    for (const { id, propose } of rulesFor(request.brokenBy ? changeRules : codeRules, failure.language)) {
      const given = await propose(input);
      const answer = await settleByRuns(given, request);
      if (!answer) continue;
      if ('choices' in answer) {
        yield await offerChoices(project, id, answer);
        return;
      }
      const patch = await patchFromChange(project, answer);
      if (!patch) continue;
      const isGuess = answer !== given && !request.brokenBy;
      const path = patch.changes[0]?.path ?? 'the code';
      const manualChecks = [`Run it again, and check that the result is what ${path} should give.`];
      yield {
        diagnosis: { rootCause: answer.rootCause, manualChecks, rules: [id], ...(isGuess && { isGuess }) },
        patch,
      };
    }
  } finally {
    input.flow.trees.close();
  }
}

async function offerChoices(project: Project, id: string, answer: RuleChoices): Promise<Proposal> {
  const choices: Choice[] = [];
  for (const change of answer.choices.slice(0, mostChoices)) {
    const patch = await patchFromChange(project, change);
    if (patch) choices.push({ label: change.label, patch });
  }
  return { diagnosis: { rootCause: answer.rootCause, manualChecks: [], rules: [id] }, patch: null, choices };
}
