import path from 'node:path';
import type { Codebase, Found, SourceFile } from '../../../../context/code/codebase';
import { membersOfModuleFile } from '../../members/modules';
import { isSideFile, mayImport } from '../side-files';
import { stemOf } from './module-names';
import { pythonFiles } from './search-path';

/** Whether a project module offers every one of the names, or one that `isLike` accepts for it. */
export async function provides(
  codebase: Codebase,
  target: string,
  wanted: readonly string[],
  isLike = (one: string, name: string): boolean => one === name,
): Promise<boolean> {
  const file = await codebase.open(target);
  if (!file) return false;
  const { names } = await membersOfModuleFile(codebase, file);
  return wanted.every((one) => one === '*' || names.some(({ name }) => isLike(one, name)));
}

/** The modules and packages of the project that `file` may import, and whose last name `fits`. */
export async function modulesNamed(
  codebase: Codebase,
  file: SourceFile,
  fits: (name: string) => boolean = () => true,
): Promise<string[]> {
  return (await pythonFiles(codebase)).filter(
    (other) => fits(path.posix.basename(stemOf(other))) && mayImport(file, other),
  );
}

/** Where other modules define a name that can be imported: not under `if __name__ == '__main__'`, nor in a test. */
export async function importableDefinitions(codebase: Codebase, file: SourceFile, name: string): Promise<Found[]> {
  const found = new Map<string, Found>();
  for (const item of await codebase.defining(name, file.path)) {
    const { path: other, lines } = item.file;
    if (found.has(other) || !mayImport(file, other)) continue;
    const holder = item.file.topLevelStatements.findLast(({ start }) => start <= item.definition.start);
    if (!/^if __name__/.test(lines[(holder?.start ?? 0) - 1] ?? '')) found.set(other, item);
  }
  const own = [...found.values()].filter((item) => !isSideFile(item.file.path));
  return own.length > 0 ? own : [...found.values()];
}

/** Whether importing the file would run a program: it loops or calls something with no `__name__` guard. */
export function runsWhenImported(file: SourceFile): boolean {
  const action =
    /^(?:for |while |with |if (?!__name__|TYPE_CHECKING)|(?!sys\.path|logging\.|warnings\.|load_dotenv)[\w.]+\()/;
  return file.topLevelStatements.some(({ start }) => action.test(file.lines[start - 1] ?? ''));
}

export function isListedInAll(file: SourceFile, name: string): boolean {
  return new RegExp(`__all__[^\\])]*['"]${name}['"]`).test(file.text);
}
