import path from 'node:path';
import type { Project } from '../../system/project';
import { firstProjectFile, foldersAbove, readProjectFile } from '../../files/read';
import { asTable, asText, asTexts, parseManifest } from '../manifest';

/** The compiler's options, with those that it inherits. Folders are project paths. */
export interface Tsconfig {
  readonly folder: string;
  readonly module?: string;
  readonly moduleResolution?: string;
  readonly outDir?: string;
  readonly baseUrl?: string;
  readonly allowJs?: boolean;
  readonly checkJs?: boolean;
  readonly hasReferences?: boolean;
  /** Each alias's targets, given the `baseUrl` in force. */
  readonly paths?: (baseUrl: string | undefined) => [alias: string, targets: string[]][];
}

type TsconfigOptions = Omit<Tsconfig, 'folder'>;

const names = ['tsconfig.json', 'tsconfig.app.json', 'tsconfig.base.json', 'tsconfig.build.json', 'jsconfig.json'];
const mostFilesExtended = 20;

/** The configurations of the folders above a project path, nearest first. */
export async function tsconfigsAbove(project: Project, file: string): Promise<Tsconfig[]> {
  const configs: Tsconfig[] = [];
  for (const folder of foldersAbove(file)) {
    for (const name of names) {
      const options = await readOptions(project, `${folder}/${name}`, folder, []);
      if (options) configs.push({ ...options, folder });
    }
  }
  return configs;
}

/** The one that `tsc` reads in a folder. */
export function tsconfigIn(project: Project, folder: string): Promise<TsconfigOptions | undefined> {
  return readOptions(project, `${folder}/tsconfig.json`, folder, []);
}

/** `top` is the folder of the configuration that the chain began at, and `read` the files read for it so far. */
async function readOptions(
  project: Project,
  file: string,
  top: string,
  read: string[],
): Promise<TsconfigOptions | undefined> {
  const text = read.push(file) > mostFilesExtended ? undefined : await readProjectFile(project, file);
  if (text === undefined) return undefined;
  const config = parseManifest('json', text);
  const folder = path.posix.dirname(file);
  let inherited: TsconfigOptions = {};
  for (const name of asTexts(config.extends)) {
    const base = await findBase(project, folder, name);
    inherited = { ...inherited, ...(base && (await readOptions(project, base, top, read))) };
  }
  const { module, moduleResolution, outDir, baseUrl, paths, allowJs, checkJs } = asTable(config.compilerOptions);
  const place = (from: string, name: string): string =>
    name.startsWith('${configDir}')
      ? path.posix.join(top, name.replace('${configDir}', '.'))
      : path.posix.join(from, name);
  const [output, base] = [outDir, baseUrl].map((name) => (typeof name === 'string' ? place(folder, name) : undefined));
  const aliases: TsconfigOptions['paths'] = (from = folder) =>
    Object.entries(asTable(paths)).map(([alias, targets]) => [
      alias,
      asTexts(targets).map((name) => place(from, name)),
    ]);
  const own: TsconfigOptions = {
    module: asText(module),
    moduleResolution: asText(moduleResolution),
    outDir: output,
    baseUrl: base,
    allowJs: typeof allowJs === 'boolean' ? allowJs : undefined,
    checkJs: typeof checkJs === 'boolean' ? checkJs : undefined,
    hasReferences: 'references' in config,
    paths: paths ? aliases : undefined,
  };
  return { ...inherited, ...Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined)) };
}

async function findBase(project: Project, folder: string, name: string): Promise<string | undefined> {
  if (name.startsWith('.')) return firstProjectFile(project, [`${folder}/${name}`, `${folder}/${name}.json`]);
  const { resolveRequest } = await import('./node-resolver');
  for (const request of [`${name}.json`, name, `${name}/tsconfig.json`]) {
    const found = await resolveRequest(project, folder, request);
    if (found?.endsWith('.json')) return found;
  }
  return undefined;
}

/** Whether TypeScript holds a file's imports to Node's rules, under which an ES module must give endings. */
export async function resolvesLikeNode(project: Project, file: string): Promise<boolean> {
  const configs = await tsconfigsAbove(project, file);
  const nearest = configs.filter(({ folder }) => folder === configs[0]?.folder);
  const mode = nearest.map(({ module, moduleResolution }) => moduleResolution ?? module).find(Boolean);
  return /^node(?:1[6-9]|2\d|next)$/i.test(mode ?? '');
}
