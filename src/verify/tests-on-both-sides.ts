import path from 'node:path';
import { withPatch } from '../patch/changes';
import type { FileChange, Patch } from '../patch/patch';
import { describeCommand } from '../system/recipe';
import { isTestPath } from '../system/test-paths';
import { escapeRegExp } from '../system/text';
import type { Goal } from './goal';

/** A patch taken apart. Its tests are in the goal's project, and only its `fix` is judged. */
interface SplitPatch {
  readonly tests: Patch;
  readonly fix: Patch;
  readonly goal: Goal;
}

/** Undefined unless the patch has both tests and other changes. */
export function withTestsOnBothSides(
  { changes }: Patch,
  goal: Goal,
  isTest: (change: FileChange) => boolean,
): SplitPatch | undefined {
  const tests = { changes: changes.filter(isTest) };
  const fix = { changes: changes.filter((change) => !isTest(change)) };
  if (tests.changes.length === 0 || fix.changes.length === 0) return undefined;
  return { tests, fix, goal: { ...goal, project: withPatch(goal.project, tests) } };
}

/** By its file, or as a module. A bare "test" is also the name of a script. */
function isNamedIn(line: string, file: string): boolean {
  const { name, base } = path.posix.parse(file);
  return new RegExp(`(?<![\\w-])${escapeRegExp(/^(tests?|specs?)$/.test(name) ? base : name)}(?![\\w-])`).test(line);
}

/** A command that names a test which the patch adds would fail without the patch merely for want of the file. */
export function withNamedTestsOnBothSides(patch: Patch, goal: Goal): SplitPatch | undefined {
  const line = goal.recipe ? describeCommand(goal.recipe.command) : '';
  const split = withTestsOnBothSides(patch, goal, ({ path: file, before }) => before === null && isTestPath(file));
  return split?.tests.changes.some((test) => isNamedIn(line, test.path)) ? split : undefined;
}
