import path from 'node:path';
import type { Codebase, Found, SourceFile } from '../../../../context/code/codebase';
import { moduleMembers } from '../../members/modules';
import { isSideFile } from '../answers';
import { isTypoFor } from '../likeness';
import { pythonFiles, stemOf } from './search-path';

/** Whether a project module offers every one of the names. */
export async function provides(codebase: Codebase, target: string, wanted: readonly string[]): Promise<boolean> {
  const names = await namesOf(codebase, target);
  return names !== undefined && wanted.every((one) => one === '*' || names.includes(one));
}

/** Whether there are names, and the module offers each of them or what it is a typo for. */
export async function providesButForMisspellings(
  codebase: Codebase,
  target: string,
  wanted: readonly string[],
): Promise<boolean> {
  const names = (await namesOf(codebase, target)) ?? [];
  return wanted.length > 0 && wanted.every((one) => names.some((name) => isTypoFor(one, name)));
}

async function namesOf(codebase: Codebase, target: string): Promise<string[] | undefined> {
  const file = await codebase.open(target);
  if (!file) return undefined;
  const { base, name } = path.posix.parse(target);
  const members = await moduleMembers(codebase, file, base === '__init__.py' ? '.' : `.${name}`);
  return members?.names.map((member) => member.name) ?? [];
}

/** The modules and packages of the project, other than `file`, whose last name `fits`. */
export async function modulesNamed(
  codebase: Codebase,
  file: SourceFile,
  fits: (name: string) => boolean,
): Promise<string[]> {
  const all = (await pythonFiles(codebase)).filter(
    (other) => other !== file.path && fits(path.posix.basename(stemOf(other))),
  );
  return all.filter((other) => isSideFile(file.path) || !isSideFile(other));
}

/** Where other modules define a name that can be imported: not under `if __name__ == '__main__'`, nor in a test. */
export async function importableDefinitions(codebase: Codebase, file: SourceFile, name: string): Promise<Found[]> {
  const found = new Map<string, Found>();
  for (const item of await codebase.defining(name, file.path)) {
    const { path: other, lines } = item.file;
    if (other === file.path || found.has(other) || (isSideFile(other) && !isSideFile(file.path))) continue;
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
