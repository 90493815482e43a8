import path from 'node:path';
import { namesIn, textOrEmpty } from '../../files/read';
import type { Importer, InstalledPackage } from '../support';

export const isPythonProgram = (file: string | undefined): file is string => /python[^\\/]*$/i.test(file ?? '');

export const interpreterIn = (environment: string): string =>
  path.join(environment, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');

/** Where the interpreter, or else the project's own environment, keeps its packages. */
export async function packageFolders(root: string, interpreter: string | undefined): Promise<string[]> {
  const prefixes = isPythonProgram(interpreter)
    ? [path.resolve(interpreter, '..', '..'), path.dirname(interpreter)]
    : ['.venv', 'venv', 'env'].map((name) => path.join(root, name));
  const folders: string[] = [];
  for (const prefix of prefixes) {
    folders.push(path.join(prefix, 'Lib', 'site-packages'));
    for (const lib of [path.join(prefix, 'local', 'lib'), path.join(prefix, 'lib')]) {
      for (const name of (await namesIn(lib)).filter((item) => /^(?:python|pypy)/.test(item))) {
        folders.push(path.join(lib, name, 'site-packages'), path.join(lib, name, 'dist-packages'));
      }
    }
  }
  return folders;
}

/** `module` is a top-level name. The distribution that installed it may have another. */
export async function findPythonPackage(
  module: string,
  { root, interpreter }: Importer,
): Promise<InstalledPackage | undefined> {
  for (const folder of /^\w+$/.test(module) ? await packageFolders(root, interpreter) : []) {
    const entries = await namesIn(folder);
    const own = entries.find((entry) => entry === module || entry === `${module}.py`);
    if (!own) continue;
    const isNamesake = (entry: string): number => Number(entry.toLowerCase().startsWith(`${module.toLowerCase()}-`));
    const records = entries.filter((entry) => /\.(?:dist|egg)-info$/.test(entry));
    const home = path.join(folder, own);
    for (const record of records.sort((a, b) => isNamesake(b) - isNamesake(a))) {
      const owns =
        isNamesake(record) ||
        `\n${await textOrEmpty(path.join(folder, record, 'RECORD'))}`.includes(`\n${own}${own === module ? '/' : ','}`);
      const [name = module, version] = record.replace(/\.\w+-info$/, '').split('-');
      if (owns) return { name, version, home };
    }
    return { name: module, version: undefined, home };
  }
  return undefined;
}
