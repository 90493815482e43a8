import path from 'node:path';
import type { Project } from '../../../system/project';
import { firstProjectFile, foldersAbove } from '../../files/read';
import { isInstalledPath } from '../../patchable';
import { packageNameOf } from './package-json';
import { tsconfigsAbove } from './tsconfig';

/** Follows tsconfig aliases, then workspace packages to their source, then Node's own rules. */
export async function resolveScriptModule(project: Project, file: string, module: string): Promise<string[]> {
  if (module === '' || module.startsWith('node:')) return [];
  const { resolveRequest } = await import('./node-resolver');
  const targets = module.startsWith('.')
    ? []
    : [...(await aliasTargets(project, file, module)), ...(await workspaceSource(project, file, module))];
  let found: string | undefined;
  for (const target of targets) found ??= await resolveRequest(project, '.', `./${target}`);
  found ??= await resolveRequest(project, path.posix.dirname(file), module);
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

/** A workspace package's manifest names its build output, and a fix belongs in what that is built from. */
async function workspaceSource(project: Project, file: string, module: string): Promise<string[]> {
  const name = packageNameOf(module);
  const links = foldersAbove(file).map((folder) => `${folder}/node_modules/${name}/package.json`);
  const manifest = await firstProjectFile(project, links);
  if (!manifest || isInstalledPath(manifest)) return [];
  return [path.posix.join(manifest, '../src', module.slice(name.length + 1) || 'index')];
}
