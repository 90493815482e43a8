import path from 'node:path';
import { pathWithin } from '../../system/project';
import { describeCommand } from '../../system/recipe';
import { shellLineOf } from '../../run/scripts';
import type { CopyRunner } from '../../run/copy-runner';
import { goSuites, javaSuites, rustSuites } from './compiled';
import { javascriptSuites } from './javascript';
import { pythonSuites } from './python';
import { argv, textOf, type Suite, type SuiteFinder, type SuiteSearch } from './suite';

const finders: readonly SuiteFinder[] = [pythonSuites, javascriptSuites, goSuites, rustSuites, javaSuites];

/** Finds the project's suites, each language's once. */
export class SuiteIndex {
  private readonly found = new Map<SuiteFinder, Suite[]>();

  /** The suites of the languages that `changed` files are in, nearest first; failing that, any suite. */
  async suitesFor(changed: readonly string[], search: SuiteSearch): Promise<Suite[]> {
    const { runner } = search;
    const isCodeOnly = changed.every((file) => finders.some(({ sources }) => sources.test(file)));
    const relevant = finders.filter(({ sources }) => !isCodeOnly || changed.some((file) => sources.test(file)));
    let suites = await this.search(relevant, search);
    if (suites.length === 0) suites = await this.search(finders, search);
    if (suites.length === 0) {
      const target = /^(test|check):/m.exec(await textOf(runner, 'Makefile'))?.[1];
      if (target) suites = [{ command: argv('make', target), cwd: runner.project.root, files: [] }];
    }
    const nearness = ({ cwd }: Suite): number =>
      changed.some((file) => pathWithin(cwd, path.join(runner.project.root, file)) !== undefined) ? cwd.length : 0;
    return suites.toSorted((a, b) => nearness(b) - nearness(a));
  }

  private async search(some: readonly SuiteFinder[], search: SuiteSearch): Promise<Suite[]> {
    for (const finder of some) if (!this.found.has(finder)) this.found.set(finder, await finder.find(search));
    return some.flatMap((finder) => this.found.get(finder) ?? []);
  }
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
    const words = new Set((await textOf(runner, file)).match(/[\w-]+/g));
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
