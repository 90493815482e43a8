import path from 'node:path';
import type { Project } from '../../system/project';
import { foldersAbove, readProjectFile, statOrNothing, textOrEmpty } from '../../files/read';
import { asTable, asText, parseManifest } from '../manifest';
import type { Importer, InstalledPackage } from '../support';

export interface PackageJson {
  readonly name?: string;
  readonly version?: string;
  readonly isModule: boolean;
  readonly hasWorkspaces: boolean;
  readonly scripts: Readonly<Record<string, string>>;
  /** What is installed with it, peers and optional ones included. */
  readonly dependencies: readonly string[];
  /** Those, and what only its developers install. */
  readonly allDependencies: readonly string[];
  /** The words by which it shows its tools, surest first: in its scripts, its sections and its dependencies' names. */
  readonly toolWords: readonly string[];
}

export function parsePackageJson(text: string | undefined): PackageJson {
  const manifest = parseManifest('json', text);
  const namesIn = (section: string): string[] => Object.keys(asTable(manifest[section]));
  const dependencies = ['dependencies', 'peerDependencies', 'optionalDependencies'].flatMap(namesIn);
  const allDependencies = [...dependencies, ...namesIn('devDependencies')];
  const scripts = Object.fromEntries(
    namesIn('scripts').map((name) => [name, asText(asTable(manifest.scripts)[name]) ?? '']),
  );
  const wordsIn = (texts: readonly string[]): string[] => texts.flatMap((each) => each.split(/\W+/));
  return {
    name: asText(manifest.name),
    version: asText(manifest.version),
    isModule: manifest.type === 'module',
    hasWorkspaces: 'workspaces' in manifest,
    scripts,
    dependencies,
    allDependencies,
    toolWords: [
      ...wordsIn(Object.values(scripts)),
      ...Object.keys(manifest),
      ...allDependencies,
      ...wordsIn(allDependencies),
    ],
  };
}

/** The package that holds a project path. Empty when there is none. */
export async function packageAbove(project: Project, file: string): Promise<PackageJson> {
  for (const folder of foldersAbove(file)) {
    const text = await readProjectFile(project, `${folder}/package.json`);
    if (text !== undefined) return parsePackageJson(text);
  }
  return parsePackageJson(undefined);
}

/** `@scope/name` of `@scope/name/sub`. */
export function packageNameOf(module: string): string {
  return module.split('/', module.startsWith('@') ? 2 : 1).join('/');
}

/** The package as Node would find it. */
export async function findNodePackage(name: string, { root, file }: Importer): Promise<InstalledPackage | undefined> {
  if (!/^(?:@\w[\w.-]*\/)?\w[\w.-]*$/.test(name)) return undefined;
  for (let folder = path.join(root, file, '..'); ; folder = path.dirname(folder)) {
    const home = path.join(folder, 'node_modules', name);
    if (await statOrNothing(home)) {
      const { version } = parsePackageJson(await textOrEmpty(path.join(home, 'package.json')));
      return { name, home, version: version?.slice(0, 60) };
    }
    if (folder === path.dirname(folder)) return undefined;
  }
}
