import type { Project } from '../../system/project';
import type { BareRequest, Choice, Fixer, Proposal } from '../fixer';
import { readInput, type RulesRequest } from './input';
import { makePatch } from './make-patch';
import type { ProjectInput, ProjectRule, RuleChoices } from './rule';

/** Where two rules read the same message, the one with the firmer evidence comes first. A group loads when its turn comes. */
async function* rules(): AsyncGenerator<ProjectRule> {
  yield* (await import('./name-rules')).nameRules;
  yield* (await import('./imports')).importRules;
  yield* (await import('./use-rules')).useRules;
  yield* (await import('./imports')).lastRules;
}

const mostChoices = 5;

export const rulesFixer: Fixer<BareRequest> = { name: 'rules', propose: proposeByRules };

/** Fixes everyday slips with no model. Once a rule has offered choices, no later rule may settle the matter. */
export async function* proposeByRules(
  request: RulesRequest,
  signal: AbortSignal,
): AsyncGenerator<Proposal, void, unknown> {
  const input = await readInput(request, signal);
  try {
    yield* proposalsFor(input);
  } finally {
    input.flow.trees.close();
  }
}

async function* proposalsFor(input: ProjectInput): AsyncGenerator<Proposal, void, unknown> {
  const { project } = input.codebase;
  for await (const rule of rules()) {
    const answer = await rule(input);
    if (!answer) continue;
    if ('choices' in answer) {
      yield await offerChoices(project, answer);
      return;
    }
    const patch = await makePatch(project, answer);
    if (!patch) continue;
    const path = patch.changes[0]?.path ?? 'the code';
    const manualChecks = [`Run it again, and check that the result is what ${path} should give.`];
    yield { diagnosis: { rootCause: answer.rootCause, manualChecks }, patch };
  }
}

async function offerChoices(project: Project, answer: RuleChoices): Promise<Proposal> {
  const choices: Choice[] = [];
  for (const change of answer.choices.slice(0, mostChoices)) {
    const patch = await makePatch(project, change);
    if (patch) choices.push({ label: change.label, patch });
  }
  return { diagnosis: { rootCause: answer.rootCause, manualChecks: [] }, patch: null, choices };
}
