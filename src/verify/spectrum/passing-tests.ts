import path from 'node:path';
import { pathWithin } from '../../system/project';
import type { Command } from '../../system/recipe';
import { isTheCommand, nearestFirst, SuiteIndex } from '../suites/find-suites';
import { asArgument, type Suite, type SuiteSearch } from '../suites/suite';
import { shellLineOf } from '../trial/scripts';
import type { Stage, TrialPlan } from '../trial/stage';

/** The nearest tests differ least from the failing one, so they tell the most. */
const mostFiles = 12;
const scriptRunner = /(^|[\\/])(_?mocha|jest|vitest|tape)(\.[cm]?js|\.cmd)?$|^--test$/;
const nameFilter = /^(-[gft]|--f?grep|--testNamePattern|--test-name-pattern)(=.*)?$/;

/** The suite's files that are most like `testFiles` or most about `sources`, as arguments for `cwd`. */
async function nearestFiles(stage: Stage, suite: Suite, cwd: string, near: readonly string[]): Promise<string[]> {
  const folder = pathWithin(stage.project.root, cwd) || '.';
  const own = near.filter((file) => suite.files.includes(file));
  const files = new Set([...own, ...(await nearestFirst(stage, suite, near))]);
  return [...files].slice(0, mostFiles).map((file) => asArgument(folder, file));
}

/** A JavaScript runner's own command without its filter. Unlike `npm test`, it runs no linter or build first. */
function withoutFilter(command: Command): string[] | undefined {
  const line = shellLineOf(command)?.line;
  if (line !== undefined && /[|&;<>$`\\*]/.test(line)) return undefined;
  const quoted = line?.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g)?.map((word) => word.replace(/(["'])(.*?)\1/g, '$2'));
  const words = quoted ?? (command.kind === 'argv' ? command.argv : []);
  if (!words.some((word) => scriptRunner.test(word)) || /^\w+=/.test(words[0] ?? '')) return undefined;
  const isFilterValue = (index: number): boolean => /^[^=]+$/.test(nameFilter.exec(words[index - 1] ?? '')?.[0] ?? '');
  return words.filter((word, index) => !nameFilter.test(word) && !isFilterValue(index));
}

/**
 * Runs that should give passing tests to compare with the failing one, the most promising first.
 * `near` holds the failing test's file and the sources that it ran.
 */
export async function plansForPassingTests(
  search: SuiteSearch,
  near: readonly string[],
  userSuite: Command | undefined,
): Promise<TrialPlan[]> {
  const { stage } = search;
  if (userSuite) return [{ command: userSuite, cwd: stage.project.root, seed: 1 }];
  const suites = await new SuiteIndex().suitesFor(near, search);
  const suite = suites.find(({ files }) => files.some((file) => near.includes(file))) ?? suites[0];
  if (!suite || isTheCommand(stage, suite)) return [];
  const plans: TrialPlan[] = [];
  const { cwd, command } = stage.recipe;
  const widened = withoutFilter(command);
  if (widened) {
    const given = new Set(widened.map((word) => path.resolve(cwd, word)));
    const more = (await nearestFiles(stage, suite, cwd, near)).filter((file) => !given.has(path.resolve(cwd, file)));
    plans.push({ command: { kind: 'argv', argv: [...widened, ...more] }, cwd, seed: 1 });
  }
  const files = await nearestFiles(stage, suite, suite.cwd, near);
  const some = files.length > 0 ? suite.only?.(files) : undefined;
  return [...plans, { command: some ?? suite.command, cwd: suite.cwd, env: suite.env, seed: 1 }];
}

/** A run of one test file alone, for when the user's command is too slow to repeat. */
export async function planForFile(search: SuiteSearch, file: string): Promise<TrialPlan | undefined> {
  const suite = (await new SuiteIndex().suitesFor([file], search)).find(({ files }) => files.includes(file));
  if (!suite?.only) return undefined;
  const folder = pathWithin(search.stage.project.root, suite.cwd) || '.';
  return { command: suite.only([asArgument(folder, file)]), cwd: suite.cwd, env: suite.env, seed: 1 };
}
