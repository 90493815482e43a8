import type { Project } from '../../system/project';
import type { Choice, Fixer, Proposal } from '../fixer';
import { importRules, lastRules } from './imports';
import { readInput } from './input';
import { makePatch } from './make-patch';
import { misspeltMember } from './misspelt-member';
import { misspeltName } from './misspelt-name';
import { placed, type ProjectRule, type RuleChoices } from './rule';

const rules: readonly ProjectRule[] = [placed(misspeltName), ...importRules, placed(misspeltMember), ...lastRules];
const mostChoices = 5;

/** Fixes everyday slips with no model. Once a rule has offered choices, no later rule may settle the matter. */
export const rulesFixer: Fixer = {
  name: 'rules',
  async *propose(request, signal) {
    const input = await readInput(request, signal);
    for (const rule of rules) {
      const answer = await rule(input);
      if (!answer) continue;
      if ('choices' in answer) {
        yield await offerChoices(request.project, answer);
        return;
      }
      const patch = await makePatch(request.project, answer);
      if (!patch) continue;
      const path = patch.changes[0]?.path ?? 'the code';
      const manualChecks = [`Run it again, and check that the result is what ${path} should give.`];
      yield { diagnosis: { rootCause: answer.rootCause, manualChecks }, patch };
    }
  },
};

async function offerChoices(project: Project, answer: RuleChoices): Promise<Proposal> {
  const choices: Choice[] = [];
  for (const change of answer.choices.slice(0, mostChoices)) {
    const patch = await makePatch(project, change);
    if (patch) choices.push({ label: change.label, patch });
  }
  return { diagnosis: { rootCause: answer.rootCause, manualChecks: [] }, patch: null, choices };
}
