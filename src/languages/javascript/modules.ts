import path from 'node:path';
import type { Project } from '../../system/project';
import { firstProjectFile, foldersAbove, isInstalledPath } from '../../files/read';
import { packageAbove, packageNameOf } from './package-json';
import { spellings } from './script-endings';
import { tsconfigsAbove } from './tsconfig';

/** Follows relative paths, tsconfig aliases and the project's own packages. */
export async function resolveScriptModule(project: Project, file: string, module: string): Promise<string[]> {
  if (module.startsWith('node:')) return [];
  const found = module.startsWith('.')
    ? await firstProjectFile(project, spellings(path.posix.join(path.posix.dirname(file), module)))
    : ((await firstProjectFile(project, (await aliasTargets(project, file, module)).flatMap(spellings))) ??
      (await resolveInPackage(project, file, module)));
  return found && !isInstalledPath(found) ? [found] : [];
}

/** Where the `paths` and `baseUrl` of the configurations above `file` would put a bare module name. */
export async function aliasTargets(project: Project, file: string, module: string): Promise<string[]> {
  const configured = (await tsconfigsAbove(project, file)).flatMap(({ paths, baseUrl }) => {
    const aliased = (paths?.(baseUrl) ?? []).flatMap(([alias, targets]) => {
      const prefix = alias.replace(/\*$/, '');
      const matches = prefix === alias ? module === alias : module.startsWith(prefix);
      return matches ? targets.map((target) => target.split('*').join(module.slice(prefix.length))) : [];
    });
    return baseUrl === undefined ? aliased : [...aliased, path.posix.join(baseUrl, module)];
  });
  // Bundlers set these two in code, which cannot be read.
  const usual = /^[@~]\//.test(module) ? foldersAbove(file) : [];
  return [...configured, ...usual.map((folder) => path.posix.join(folder, 'src', module.slice(2)))];
}

/** A subpath import, the package's own name, or a workspace package that is linked into node_modules. */
async function resolveInPackage(project: Project, file: string, module: string): Promise<string | undefined> {
  const name = packageNameOf(module);
  const links = foldersAbove(file).map((folder) => `${folder}/node_modules/${name}/package.json`);
  const manifest = await firstProjectFile(project, links);
  if (manifest && !isInstalledPath(manifest)) {
    // The manifest names build output, and a fix belongs in what that is built from.
    const inSource = path.posix.join(manifest, '../src', module.slice(name.length + 1) || 'index');
    const source = await firstProjectFile(project, spellings(inSource));
    if (source) return source;
  } else if (!module.startsWith('#') && (await packageAbove(project, file)).name !== name) return undefined;
  // Starting the resolver takes tens of milliseconds, so plain paths and libraries do without it.
  const { resolveRequest } = await import('./node-resolver');
  return resolveRequest(project, path.posix.dirname(file), module);
}
