import path from 'node:path';
import { withPatch } from '../patch/changes';
import type { FileChange, Patch } from '../patch/patch';
import { describeCommand } from '../system/recipe';
import { isTestPath } from '../system/test-paths';
import { escapeRegExp } from '../system/text';
import type { Goal } from './goal';

/** By its file, or as a module. A bare "test" is also the name of a script. */
function isNamedIn(line: string, file: string): boolean {
  const { name, base } = path.posix.parse(file);
  return new RegExp(`(?<![\\w-])${escapeRegExp(/^(tests?|specs?)$/.test(name) ? base : name)}(?![\\w-])`).test(line);
}

/**
 * A command that names a test which the patch adds would fail without the patch merely for want of the file. So the
 * patch's new tests go into the project, on both sides, and only the rest of it is judged.
 */
export function withNewTestsOnBothSides(patch: Patch, goal: Goal): [Patch, Goal] {
  const { recipe, project } = goal;
  const isNewTest = ({ path: file, before }: FileChange): boolean => before === null && isTestPath(file);
  const tests = patch.changes.filter(isNewTest);
  const fix = patch.changes.filter((change) => !isNewTest(change));
  if (!recipe || fix.length === 0 || !tests.some((test) => isNamedIn(describeCommand(recipe.command), test.path)))
    return [patch, goal];
  // Another recipe object keeps it from sharing the unpatched runs that were made without the tests.
  return [{ changes: fix }, { ...goal, project: withPatch(project, { changes: tests }), recipe: { ...recipe } }];
}
