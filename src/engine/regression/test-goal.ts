import type { Failure } from '../../failures';
import type { Patch } from '../../patch';
import { withPatch } from '../../patch/changes';
import type { Goal, RunSetup } from '../../verify/goal';
import type { Result } from '../events';
import type { InvestigationRequest } from '../request';

/** The goal in which a test, added to the project, is the command. With a null `failure`, any fault of the project will do. */
export function goalOfTest(
  request: RunSetup & Pick<InvestigationRequest, 'testEnvironment'>,
  test: Patch,
  { path, command, cwd, isConfirmed }: NonNullable<Result['regressionTest']>,
  failure: Failure | null,
): Goal {
  const { project, recipe, suite, timeoutMs, testEnvironment } = request;
  const { env = {}, interpreter } = recipe ?? testEnvironment ?? {};
  const testRecipe = { command, cwd, env, interpreter, prepare: recipe?.prepare };
  const setup = { project: withPatch(project, test), recipe: testRecipe, suite, timeoutMs };
  return { ...setup, failure, testPath: path, isTestConfirmed: isConfirmed };
}
