import { existsSync } from 'node:fs';
import path from 'node:path';
import { foldersAbove } from '../../files/read';
import type { CopyRun } from '../../run/copy-run';
import type { CopyRunner, PlacedCommand } from '../../run/copy-runner';
import { makeTargets, programName } from '../../run/scripts';
import { isBelow } from '../../system/project';
import { argvOf, describeCommand } from '../../system/recipe';
import { builtFolder, outputFolders, Packages } from './packages';
import { argv, textBeforePatch } from './suite';

export interface Build extends PlacedCommand {
  /** Such as `"npm run build" in packages/core`. */
  readonly name: string;
}

interface BuildCommand {
  readonly folder: string;
  readonly words: readonly string[];
}

const buildScripts = ['build', 'compile', 'build:lib', 'bundle'];
const packageSources = /\.([cm]?[jt]sx?|vue|svelte|coffee)$/;
const compiledSources = /\.(c|cc|cpp|cxx|h|hpp|go|rs|java|kt|cs|swift|pyx|[cm]?tsx?)$/;

/** The folders from whose built output a run loaded a script. */
function builtHomes({ loaded }: CopyRun): string[] {
  return [...loaded].flatMap((file) => {
    const at = /\.[cm]?js$/.test(file) ? file.search(builtFolder) : -1;
    return at < 0 ? [] : file.slice(0, at) || '.';
  });
}

/** The `sources` in a workspace package of which a run loaded built output, and none of `sources`. */
export function loadedAsOutput(sources: readonly string[], run: CopyRun): string[] {
  const homes = new Set(builtHomes(run).filter((home) => home !== '.'));
  return [...homes].flatMap((home) => {
    const own = sources.filter((file) => isBelow(home, file) && packageSources.test(file));
    return own.some((file) => run.loaded.has(file) || builtFolder.test(file.slice(home.length))) ? [] : own;
  });
}

async function packageBuilds(runner: CopyRunner, sources: readonly string[], run: CopyRun): Promise<BuildCommand[]> {
  const packages = await Packages.read(runner);
  // Building an application takes long, and cannot help where no output of it exists.
  const mayHaveOutput = (folder: string, file: string): boolean =>
    [...outputFolders.map((name) => path.join(folder, name)), file.replace(/\.([cm]?)ts$/, '.$1js')].some(
      (output) => output !== file && existsSync(path.join(runner.project.root, output)),
    );
  const own = sources.flatMap((file) => {
    const folder = packages.folderOf(file);
    return folder !== undefined && mayHaveOutput(folder, file) ? folder : [];
  });
  // A package that uses the patched one may have bundled it.
  const loaded = builtHomes(run);
  const bundlers = packages.dependentsOf(sources).filter((folder) => loaded.includes(folder));
  return packages.inBuildOrder([...own, ...bundlers]).flatMap((folder) => {
    const script = buildScripts.find((name) => packages.manifests.get(folder)?.scripts[name]);
    return script ? [{ folder, words: ['npm', 'run', script] }] : [];
  });
}

/** Only a target that is known to build: the default one may do anything. */
async function makeBuild(runner: CopyRunner, source: string): Promise<BuildCommand[]> {
  const targets = [programName(argvOf(runner.recipe.command)[0]), 'build', 'all'];
  for (const folder of foldersAbove(source)) {
    const known = makeTargets(await textBeforePatch(runner, path.posix.join(folder, 'Makefile')));
    const target = targets.find((name) => known.includes(name));
    if (target) return [{ folder, words: ['make', target] }];
  }
  return [];
}

/** The project's own build of `sources`, as one step. */
export async function findBuild(
  runner: CopyRunner,
  sources: readonly string[],
  run: CopyRun,
): Promise<Build | undefined> {
  const ofPackages = sources.filter((file) => packageSources.test(file));
  let parts = await packageBuilds(runner, ofPackages, run);
  const compiled = sources.find((file) => compiledSources.test(file));
  if (parts.length === 0 && compiled) parts = await makeBuild(runner, compiled);
  const [first, second] = parts;
  if (!first) return undefined;
  const { root } = runner.project;
  const name = parts
    .map(({ folder, words }) => `"${words.join(' ')}"${folder === '.' ? '' : ` in ${folder}`}`)
    .join(' and ');
  if (!second) return { name, command: argv(...first.words), cwd: path.join(root, first.folder) };
  const line = parts
    .flatMap(({ folder, words }) => [argv('cd', path.join(root, folder)), argv(...words)])
    .map(describeCommand)
    .join(' && ');
  return { name, command: { kind: 'shell', line }, cwd: root };
}
