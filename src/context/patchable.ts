import path from 'node:path';
import type { Project } from '../system/project';
import { tsconfigsAbove } from '../languages/javascript/tsconfig';
import { isIgnored } from '../files/listing';
import {
  findProjectFile,
  firstProjectFile,
  foldersAbove,
  isInstalledPath,
  readProjectFile,
  statOrNothing,
} from '../files/read';
import { hasSourceMap, mayBeBuiltScript } from './paths/source-map';

/** A hint only: people also keep hand-written code in folders with these names. */
export const buildFolderName = /^(?:dist|build|out|lib|target|bin|obj)$/;
const toolFolder = /^(?:\.(?:next|nuxt|output|svelte-kit|turbo|parcel-cache|tox|nox)|__pycache__|.+\.egg-info)$/;
const generatedHeader = /^\s*(?:\/\/|#|\/?\*).{0,200}(?:@generated\b|[Gg]enerated (?:by|from)\b.{0,200}DO NOT EDIT)/;

/** Why a patch must leave this project path alone, with what to do instead. Undefined when it may be patched. */
export async function whyNotPatchable(project: Project, named: string): Promise<string | undefined> {
  const given = path.posix.normalize(named.replaceAll('\\', '/'));
  const file = (await findProjectFile(project, given)) ?? given;
  if (file.startsWith('../') || path.isAbsolute(file)) return `${named} is outside the project.`;
  if (isInstalledPath(file) || (await isInEnvironment(project, file))) {
    return `${named} belongs to an installed package or environment. Change the project's own code instead.`;
  }
  if ((await isInBuildFolder(project, file)) || (await isGeneratedFile(project, file))) {
    return `${named} is build output, which the next build overwrites. Change the source that it is built from.`;
  }
  return undefined;
}

async function holdsAny(project: Project, folder: string, names: readonly string[]): Promise<boolean> {
  const found = await Promise.all(names.map((name) => statOrNothing(path.join(project.root, folder, name))));
  return found.some(Boolean);
}

async function isInEnvironment(project: Project, file: string): Promise<boolean> {
  for (const folder of foldersAbove(file).slice(0, -1)) {
    const vendored = path.posix.basename(folder) === 'vendor' ? ['modules.txt', 'autoload.php'] : [];
    if (await holdsAny(project, folder, ['pyvenv.cfg', 'conda-meta', ...vendored])) return true;
  }
  return false;
}

async function isInBuildFolder(project: Project, file: string): Promise<boolean> {
  for (const folder of foldersAbove(file).slice(0, -1)) {
    const { dir, base } = path.posix.parse(folder);
    const parent = dir || '.';
    const inner = file.slice(folder.length + 1);
    if (toolFolder.test(base)) return true;
    if (!buildFolderName.test(base)) continue;
    if (base === 'target' && (await holdsAny(project, parent, ['Cargo.toml', 'pom.xml']))) return true;
    const isPythonBuild = base === 'build' && /^(?:lib|bdist)(?:\.[^/]+)?\//.test(inner) && inner.endsWith('.py');
    if (isPythonBuild && (await holdsAny(project, parent, ['setup.py', 'pyproject.toml']))) return true;
    // The usual Python .gitignore lists lib/, which also catches hand-written packages of that name.
    const mayBeIgnoredByAccident =
      (base === 'lib' || base === 'bin') && (!mayBeBuiltScript(file) || /(?:^|\/)src\b/.test(dir));
    if (!mayBeIgnoredByAccident && (await isIgnored(project.root, file))) return true;
    const twins = [...typeScriptTwins(inner), ...(base === 'dist' ? [inner] : [])];
    const sources = twins.map((twin) => `${parent}/src/${twin}`);
    if (await firstProjectFile(project, sources)) return true;
  }
  return isCompilerOutput(project, file);
}

function typeScriptTwins(file: string): string[] {
  const match = /\.(?:([cm]?)js|d\.([cm]?)ts)$/.exec(file);
  const stem = file.slice(0, match?.index);
  return match ? [`${stem}.${match[1] ?? match[2] ?? ''}ts`, `${stem}.tsx`] : [];
}

/** Inside the `outDir` of a tsconfig above it, or beside its own TypeScript source. */
async function isCompilerOutput(project: Project, file: string): Promise<boolean> {
  const twins = typeScriptTwins(file);
  if (twins.length === 0) return false;
  if (await firstProjectFile(project, twins)) return true;
  const configs = await tsconfigsAbove(project, file);
  const holds = (outer: string, inner: string): boolean => !path.posix.relative(outer, inner).startsWith('..');
  return configs.some(({ folder, outDir }) => outDir !== undefined && holds(outDir, file) && !holds(outDir, folder));
}

async function isGeneratedFile(project: Project, file: string): Promise<boolean> {
  if (/\.(?:min\.(?:js|css)|(?:[cm]?js|css|ts)\.map|pyc|class)$/.test(file)) return true;
  if (await hasSourceMap(project, file)) return true;
  const header = (await readProjectFile(project, file))?.slice(0, 1_000).split('\n', 5) ?? [];
  return header.some((line) => generatedHeader.test(line));
}
