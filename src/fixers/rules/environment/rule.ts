import { foldersAbove } from '../../../files/read';
import type { RunChanges } from '../../../run/copy-run';
import { editDistance } from '../../../system/edit-distance';
import { flatMapAsync } from '../../../system/lists';
import { pathWithin } from '../../../system/project';
import { describeCommand, type Recipe } from '../../../system/recipe';
import type { ProjectInput } from '../rule';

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
export type EnvironmentRule = (input: EnvironmentInput) => Promise<Advice | undefined>;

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

/** The words as a user would type them. */
export const commandText = (...argv: string[]): string => describeCommand({ kind: 'argv', argv });

/** Whether another file of the project defines one of the names, which may show where a missing module went. */
export async function isDefinedElsewhere(
  { codebase, file }: EnvironmentInput,
  names: readonly string[],
): Promise<boolean> {
  if (!file) return false;
  const found = await flatMapAsync([...new Set(names)].slice(0, 5), (name) => codebase.defining(name, file.path));
  return found.some((other) => other.file !== file);
}
