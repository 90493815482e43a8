import { judgeMasking } from '../masking';
import type { CheckStep } from './candidate';
import { knownLaterFailures, uncoverLaterFailures } from './later-failures';
import { testsOf } from './symptoms';

/** The fifth check. It looks at every failure that the patch removes, and not only at the first. */
export const checkNotMasked: CheckStep = async (candidate) => {
  const { project, patch, goal, reproduction, passes, after } = candidate;
  const { symptoms, run: before } = reproduction;
  const isFixedTest = (id: string): boolean => passes.fixed.includes(id);
  const ofFixedTest = symptoms.named
    ? undefined
    : symptoms.failures.find((failure) => testsOf(failure, before).some(isFixedTest));
  const failure = ofFixedTest ?? symptoms.failures.at(-1) ?? goal.failure;
  const hasPassed = passes.check.status === 'passed';
  const isCrash = !reproduction.hang && !goal.profile;
  const ranItsTests = failure?.test !== undefined || (!isCrash && after.tests.size > 0);
  const coveredByAssertion = passes.fixed.length > 0 || (hasPassed && ranItsTests);

  const laterFailures = knownLaterFailures(candidate, failure);
  if (failure && hasPassed && isCrash && !coveredByAssertion && !candidate.runner.isRunSparingly)
    laterFailures.push(...(await uncoverLaterFailures(candidate, failure)));
  const output = goal.profile && before.output;
  const { check, ...rest } = await judgeMasking({ project, patch, output, failure, laterFailures, coveredByAssertion });
  return { checks: [check], ...rest };
};
