import { judgeMasking } from '../masking';
import { keptForGoal, type CheckStep } from './candidate';
import { LaterFailures } from './later-failures';
import { testsOf } from './symptoms';

const laterFailuresOf = keptForGoal(({ runner }) => new LaterFailures(runner));

/** The fifth check. It looks at every failure that the patch removes, and not only at the first. */
export const checkNotMasked: CheckStep = async (candidate) => {
  const { project, patch, goal, reproduction, passes, after, signal } = candidate;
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

  const later = laterFailuresOf(candidate);
  const laterFailures = later.known(patch, failure, candidate);
  if (failure && hasPassed && isCrash && !coveredByAssertion && !candidate.runner.isRunSparingly)
    laterFailures.push(...(await later.uncover(patch, failure, candidate, signal)));
  if (passes.laterFailure) later.remember(passes.laterFailure, patch, project.root);
  const output = goal.profile && before.output;
  const { check, ...rest } = await judgeMasking({ project, patch, output, failure, laterFailures, coveredByAssertion });
  return { checks: [check], ...rest };
};
