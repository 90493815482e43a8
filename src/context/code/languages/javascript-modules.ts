import path from 'node:path';
import type { Project } from '../../../system/project';
import { firstProjectFile, foldersAbove, readProjectFile } from '../../files/read';
import { isInstalledPath } from '../../patchable';

const extensions = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts', '.json', '.d.ts'];

function spellings(base: string): string[] {
  // TypeScript imports name the file that will be emitted.
  const sources = /\.[cm]?jsx?$/.test(base) ? [base.replace(/js(x?)$/, 'ts$1'), base.replace(/js$/, 'tsx')] : [];
  return [...sources, base, ...['', '/index'].flatMap((name) => extensions.map((ending) => base + name + ending))];
}

/** Follows relative paths, tsconfig aliases and workspace packages linked into node_modules. */
export async function resolveScriptModule(project: Project, file: string, module: string): Promise<string[]> {
  if (module.startsWith('node:')) return [];
  const bases = module.startsWith('.')
    ? [path.posix.join(path.posix.dirname(file), module)]
    : [...(await aliasTargets(project, file, module)), ...(await workspaceTargets(project, file, module))];
  const found = await firstProjectFile(project, bases.flatMap(spellings));
  return found && !isInstalledPath(found) ? [found] : [];
}

/** Where the `paths` and `baseUrl` of the configurations above `file` would put a bare module name. */
export async function aliasTargets(project: Project, file: string, module: string): Promise<string[]> {
  const targets: string[] = [];
  for (const folder of foldersAbove(file)) {
    for (const name of ['tsconfig.json', 'tsconfig.base.json', 'tsconfig.app.json', 'jsconfig.json']) {
      // These files allow comments and trailing commas, so they are not parsed as JSON.
      const config = (await readProjectFile(project, `${folder}/${name}`))?.replace(/^[ \t]*\/[/*].*/gm, '') ?? '';
      const baseUrl = /"baseUrl"\s*:\s*"([^"]*)"/.exec(config)?.[1];
      const paths = /"paths"\s*:\s*\{([^}]*)/.exec(config)?.[1] ?? '';
      for (const [, alias = '', target = ''] of paths.matchAll(/"([^"]+)"\s*:\s*\[\s*"([^"]+)"/g)) {
        const prefix = alias.replace(/\*$/, '');
        if (prefix === alias ? module !== alias : !module.startsWith(prefix)) continue;
        targets.push(path.posix.join(folder, baseUrl ?? '.', target.split('*').join(module.slice(prefix.length))));
      }
      if (baseUrl !== undefined) targets.push(path.posix.join(folder, baseUrl, module));
    }
    if (/^[@~]\//.test(module)) targets.push(path.posix.join(folder, 'src', module.slice(2)));
  }
  return targets;
}

/** `@scope/name` of `@scope/name/sub`. */
export function packageNameOf(module: string): string {
  return module.split('/', module.startsWith('@') ? 2 : 1).join('/');
}

async function workspaceTargets(project: Project, file: string, module: string): Promise<string[]> {
  const name = packageNameOf(module);
  const links = foldersAbove(file).map((folder) => `${folder}/node_modules/${name}/package.json`);
  const manifest = await firstProjectFile(project, links);
  if (!manifest || isInstalledPath(manifest)) return [];
  const main = /"main"\s*:\s*"([^"]+)"/.exec((await readProjectFile(project, manifest)) ?? '')?.[1];
  const inner = module.slice(name.length + 1);
  const entries = inner === '' ? ['src/index', main ?? 'index'] : [`src/${inner}`, inner];
  return entries.map((entry) => path.posix.join(path.posix.dirname(manifest), entry));
}
