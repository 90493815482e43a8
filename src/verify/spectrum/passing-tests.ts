import path from 'node:path';
import { argvOf, type Command } from '../../system/recipe';
import { findSuites, isTheCommand, nearestFirst } from '../suites/find-suites';
import { asArguments, specOf, type Suite, type SuiteSearch } from '../suites/suite';
import type { CopyRun } from '../../run/copy-run';
import { shellLineOf, splitShellText } from '../../run/scripts';
import type { CopyRunner, RunSpec } from '../../run/copy-runner';

export interface SpectrumSearch extends SuiteSearch {
  readonly run: CopyRun;
}

/** The nearest tests differ least from the failing one, so they tell the most. */
const mostFiles = 12;
const fewTests = 3;
const scriptRunner = /(^|[\\/])(_?mocha|jest|vitest|tape)(\.[cm]?js|\.cmd)?$|^--test$/;
const nameFilter = /^(-[gft]|--f?grep|--testNamePattern|--test-name-pattern)(=.*)?$/;

/** A JavaScript runner's own command without its filter. Unlike `npm test`, it runs no linter or build first. */
function withoutFilter(command: Command): string[] | undefined {
  const line = shellLineOf(command)?.line;
  if (line !== undefined && /[|&;<>$`\\*]/.test(line)) return undefined;
  const [words = []] = line === undefined ? [argvOf(command)] : splitShellText(line);
  if (!words.some((word) => scriptRunner.test(word)) || /^\w+=/.test(words[0] ?? '')) return undefined;
  const isFilterValue = (index: number): boolean => /^[^=]+$/.test(nameFilter.exec(words[index - 1] ?? '')?.[0] ?? '');
  return words.filter((word, index) => !nameFilter.test(word) && !isFilterValue(index));
}

/**
 * Runs that should give passing tests to compare with the failing one, in rounds. A round lists ways to run the same
 * tests, the most promising first. `near` holds the failing test's file and the sources that it ran.
 */
export async function specsForPassingTests(
  search: SpectrumSearch,
  near: readonly string[],
  userSuite: Command | undefined,
): Promise<RunSpec[][]> {
  const { runner, run } = search;
  if (userSuite) return [[{ command: userSuite, cwd: runner.project.root, seed: 1 }]];
  const suites = await findSuites(near, search);
  const suite = suites.find(({ files }) => files.some((file) => near.includes(file))) ?? suites[0];
  if (!suite || isTheCommand(runner, suite)) return [];
  const own = near.filter((file) => suite.files.includes(file));
  const nearest = [...new Set([...own, ...(await nearestFirst(runner, suite, near))])].slice(0, mostFiles);
  // The test's own file goes first and alone: the others may be slow to load, or stop the runner by failing to.
  const isFiltered = run.tests.size <= fewTests && own.length > 0 && own.length < nearest.length;
  return [...(isFiltered ? [own] : []), nearest].map((files) => waysToRun(runner, suite, files));
}

function waysToRun(runner: CopyRunner, suite: Suite, files: readonly string[]): RunSpec[] {
  const bySuite = specOf(runner, suite, files);
  const { cwd, command } = runner.recipe;
  const widened = withoutFilter(command);
  if (!widened) return [bySuite];
  const given = new Set(widened.map((word) => path.resolve(cwd, word)));
  const more = asArguments(runner, cwd, files).filter((file) => !given.has(path.resolve(cwd, file)));
  return [{ command: { kind: 'argv', argv: [...widened, ...more] }, cwd, seed: 1 }, bySuite];
}

/** A run of one test file alone, for when the user's command is too slow to repeat. */
export async function specForFile(search: SuiteSearch, file: string): Promise<RunSpec | undefined> {
  const suite = (await findSuites([file], search)).find(({ files }) => files.includes(file));
  return suite?.only && specOf(search.runner, suite, [file]);
}
