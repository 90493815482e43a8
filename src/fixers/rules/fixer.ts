import type { Project } from '../../system/project';
import type { Choice, Fixer, Proposal } from '../fixer';
import { calledProperty } from './calls/called-property';
import { dateAsText } from './calls/date-as-text';
import { fittingFunction } from './calls/fitting-function';
import { joinedNumber } from './calls/joined-number';
import { keywordName } from './calls/keyword-name';
import { keywordOnly } from './calls/keyword-only';
import { awaitOutsideAsync, missingAwait } from './calls/missing-await';
import { missingNew } from './calls/missing-new';
import { misspeltInitializer } from './calls/misspelt-initializer';
import { selfParameter } from './calls/self-parameter';
import { importRules, lastRules } from './imports';
import { readInput } from './input';
import { makePatch } from './make-patch';
import { foreignHabit } from './members/foreign-habit';
import { formatField } from './members/format-field';
import { keyOrAttribute } from './members/key-or-attribute';
import { misspeltMember } from './members/misspelt-member';
import { staticMember } from './members/static-member';
import { reassignedConstant } from './names/constant';
import { foreignName } from './names/foreign-name';
import { missingSelf, unstoredAttribute } from './names/missing-self';
import { misspeltLocal, misspeltName, renamedName } from './names/misspelt-name';
import { outerVariable } from './names/outer-variable';
import { placed, type ProjectInput, type ProjectRule, type RuleChoices } from './rule';

/** Where two rules read the same message, the one with the firmer evidence comes first. */
const rules: readonly ProjectRule[] = [
  ...[
    selfParameter,
    outerVariable,
    missingSelf,
    reassignedConstant,
    misspeltName,
    misspeltLocal,
    foreignName,
    awaitOutsideAsync,
  ].map(placed),
  ...importRules,
  ...[renamedName, missingNew, missingAwait, keywordName, keywordOnly, fittingFunction, joinedNumber].map(placed),
  ...[dateAsText, staticMember, calledProperty].map(placed),
  ...[misspeltInitializer, unstoredAttribute, keyOrAttribute, foreignHabit, formatField, misspeltMember].map(placed),
  ...lastRules,
];
const mostChoices = 5;

/** Fixes everyday slips with no model. Once a rule has offered choices, no later rule may settle the matter. */
export const rulesFixer: Fixer = {
  name: 'rules',
  async *propose(request, signal) {
    const input = await readInput(request, signal);
    try {
      yield* proposalsFor(input);
    } finally {
      input.flow.trees.close();
    }
  },
};

async function* proposalsFor(input: ProjectInput): AsyncGenerator<Proposal, void, unknown> {
  const { project } = input.codebase;
  for (const rule of rules) {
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
