import { foldersAbove } from '../../../files/read';
import type { RunChanges } from '../../../run/copy-run';
import { editDistance } from '../../../system/edit-distance';
import { pathWithin } from '../../../system/project';
import type { Recipe } from '../../../system/recipe';
import type { ProjectInput } from '../rule';
import { nameSet } from '../spelling/vocabulary';

export interface EnvironmentInput extends ProjectInput {
  readonly line: number;
  readonly recipe: Recipe | undefined;
}

export interface Advice {
  readonly rootCause: string;
  readonly userAction: string;
  /** The run that follows the advice, where one can. */
  readonly followed?: RunChanges;
}

/** Answers only when sure, since no patch is then proposed. */
export type EnvironmentCheck = (input: EnvironmentInput) => Promise<Advice | undefined>;

/** Names that people give their own modules. One that is missing was renamed or never written. */
export const homeMadeNames = nameSet(`
  api app apps auth backend common components conf config constants core data database db errors exceptions helper
  helpers lib logger main model models module mymodule routes schemas scripts server service services settings shared src
  test tests tools types util utilities utils views`);

/** The project folders above the failing file and the working folder, nearest first. */
export function nearbyFolders({ codebase, file, recipe }: EnvironmentInput): string[] {
  const cwd = recipe && pathWithin(codebase.project.root, recipe.cwd);
  const folders = [...foldersAbove(file?.path ?? ''), ...(cwd ? foldersAbove(`${cwd}/`) : [])];
  return [...new Set([...folders.filter((folder) => folder !== '.'), '.'])];
}

/** Looser than the spelling rules: here a likeness only makes Tracefix say nothing. */
export function resemblesAny(name: string, others: Iterable<string>): boolean {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_]/g, '');
  const most = name.length >= 8 ? 2 : 1;
  return [...others].some((other) => other !== name && editDistance(plain(name), plain(other)) <= most);
}

/** The command's words after the program, if it starts Python by name. */
export function pythonArguments({ recipe }: EnvironmentInput): string[] | undefined {
  const [program = '', ...words] = recipe?.command.kind === 'argv' ? recipe.command.argv : [];
  return /python[\d.]*(?:\.exe)?$/.test(program) ? words : undefined;
}
