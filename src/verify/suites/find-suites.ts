import path from 'node:path';
import { pathWithin } from '../../system/project';
import { describeCommand, type Command } from '../../system/recipe';
import { remember } from '../../system/remember';
import { makeTargets, shellLineOf } from '../../run/scripts';
import type { CopyRunner } from '../../run/copy-runner';
import { goSuites, javaSuites, rustSuites } from './compiled';
import { javascriptSuites } from './javascript';
import { pythonSuites } from './python';
import { argv, textBeforePatch, type Suite, type SuiteFinder, type SuiteSearch } from './suite';

const finders: readonly SuiteFinder[] = [pythonSuites, javascriptSuites, goSuites, rustSuites, javaSuites];

/** Each language's suites are searched for once for an unpatched run. */
const foundFor = new WeakMap<SuiteSearch['run'], Map<SuiteFinder, Suite[]>>();

async function searchWith(some: readonly SuiteFinder[], search: SuiteSearch): Promise<Suite[]> {
  const found = remember(foundFor, search.run, () => new Map<SuiteFinder, Suite[]>());
  for (const finder of some) if (!found.has(finder)) found.set(finder, await finder.find(search));
  return some.flatMap((finder) => found.get(finder) ?? []);
}

/** The user's `own` test command, or else the suites of the languages of `changed`, nearest first; failing that, any. */
export async function findSuites(changed: readonly string[], search: SuiteSearch, own?: Command): Promise<Suite[]> {
  const { root } = search.runner.project;
  if (own) return [{ command: own, cwd: root, files: [] }];
  const isCodeOnly = changed.every((file) => finders.some(({ sources }) => sources.test(file)));
  const relevant = finders.filter(({ sources }) => !isCodeOnly || changed.some((file) => sources.test(file)));
  let suites = await searchWith(relevant, search);
  if (suites.length === 0) suites = await searchWith(finders, search);
  if (suites.length === 0) {
    const target = makeTargets(await textBeforePatch(search.runner, 'Makefile')).find((name) =>
      /^(test|check)$/.test(name),
    );
    return target ? [{ command: argv('make', target), cwd: root, files: [] }] : [];
  }
  const nearness = ({ cwd }: Suite): number =>
    changed.some((file) => pathWithin(cwd, path.join(root, file)) !== undefined) ? cwd.length : 0;
  return suites.toSorted((a, b) => nearness(b) - nearness(a));
}

/** Options that change how a runner prints, and not what it runs. */
const cosmetic =
  /^(-[qvs]+|--(quiet|verbose|silent|ci|run|tb=\w+|color(=\w+)?|maxfail=0|continue-on-collection-errors))$/;

function essence(command: string): string {
  const words = command.split(' ').filter((word) => !cosmetic.test(word));
  return words
    .join(' ')
    .replace(/^([^\s=]*[\\/])?(python[\d.]* -m |npx )?/, '')
    .replace(/^(npm|vitest) run\b/, '$1');
}

/** Whether the user's command is this very suite, so that its runs have judged it already. */
export function isTheCommand({ recipe }: CopyRunner, suite: Suite): boolean {
  const given = essence(shellLineOf(recipe.command)?.line ?? describeCommand(recipe.command));
  const forms = [describeCommand(suite.command), suite.script];
  return suite.cwd === recipe.cwd && forms.some((line) => line && essence(line) === given);
}

/** A suite's files, those most likely to exercise the changed ones first. */
export async function nearestFirst(runner: CopyRunner, suite: Suite, changed: readonly string[]): Promise<string[]> {
  const stemOf = (file: string): string => {
    const { name, dir } = path.posix.parse(file);
    return /^(index|__init__|mod)$/.test(name) ? path.posix.basename(dir) || name : name;
  };
  const scored: { file: string; score: number }[] = [];
  for (const file of suite.files) {
    const words = new Set((await textBeforePatch(runner, file)).match(/[\w-]+/g));
    const scores = changed.map((other) => {
      const steps = path.posix.relative(path.posix.dirname(other), file).split('/').length;
      return (
        (path.posix.basename(file).includes(stemOf(other)) ? 2 : 0) + (words.has(stemOf(other)) ? 2 : 0) + 1 / steps
      );
    });
    scored.push({ file, score: Math.max(...scores) });
  }
  return scored.sort((a, b) => b.score - a.score).map(({ file }) => file);
}
