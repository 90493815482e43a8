import path from 'node:path';
import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { listFiles } from '../../../../files/listing';
import { readProjectFile } from '../../../../files/read';
import type { ImportStatement } from '../../../../languages/imports';
import { filterAsync, flatMapAsync } from '../../../../system/lists';
import { isBelow } from '../../../../system/project';
import { edit, replace } from '../../edits';
import { knownPythonPackages } from '../../environment/known-packages';
import { standardModules } from '../../known/python';
import {
  readMessage,
  type FileEdit,
  type ProjectInput,
  type ProjectRule,
  type Replacement,
  type RuleAnswer,
  type RuleFix,
  type RuleGuesses,
} from '../../rule';
import { boundUses, sitesIn } from '../sites';
import { chainAfter } from '../uses';
import { standardModuleHas } from './known-imports';
import { pythonFiles, SearchPath } from './search-path';
import { importBelow, importOrigin, moveOut } from './writing';

const messages = [
  /^(?:partially initialized )?module '(?<module>\w+)'(?: from '[^']*')? has no attribute '(?<name>\w+)'/,
  /^cannot import name '(?<name>\w+)' from (?:partially initialized module )?'(?<module>\w+)'/,
  /^No module named '(?<module>\w+)\.(?<name>\w+)/,
];

/** Such a file runs without the module too, so a run would prove nothing. */
const catchesImportError = /\bexcept\b.*\b(?:Import|ModuleNotFound)Error/;

interface Shadow {
  readonly module: string;
  readonly newName: string;
  /** Whether a name is one of the project's file, not of the module that it hides. */
  readonly isOwn: (name: string) => boolean;
}

/** A project file with the name of a standard module or a well-known package, which Python finds first. */
export const shadowedModule: ProjectRule<RuleAnswer | RuleGuesses> = (input) =>
  renameShadow(input, (module) => isExpected(input, module));

/** The same for any other package. A typo in a project's own module looks alike, so this runs last. */
export const shadowedPackage: ProjectRule<RuleAnswer | RuleGuesses> = (input) =>
  renameShadow(input, (module) => !isExpected(input, module) && !catchesImportError.test(input.file?.text ?? ''));

/** A file has no reason to import itself. */
function isExpected({ file }: ProjectInput, module: string): boolean {
  const importsItself = file?.imports.some((item) => item.module.split('.')[0] === module && nameOf(file) === module);
  return standardModules.has(module) || knownPythonPackages.has(module) || Boolean(importsItself);
}

const nameOf = (file: SourceFile): string => path.posix.parse(file.path).name;

async function renameShadow(
  input: ProjectInput,
  isSought: (module: string) => boolean,
): Promise<RuleAnswer | RuleGuesses> {
  const { failure, codebase } = input;
  // In a `random.py` of one's own, `from random import random` or `random.random()` meets the file itself.
  const stem = /^'module' object is not callable/.test(failure.message) && input.file ? nameOf(input.file) : undefined;
  const { module = stem, name = stem } = readMessage(failure, messages);
  if (failure.language !== 'python' || module === undefined || name === undefined || !isSought(module))
    return undefined;
  const search = await SearchPath.of(input);
  const files = await pythonFiles(codebase);
  const places = search.roots.flatMap((root) =>
    [`${module}/__init__.py`, `${module}.py`].map((end) => path.posix.join(root, end)),
  );
  const shadow = await codebase.open(places.find((place) => files.includes(place)) ?? '');
  const fix = shadow && (await renameFile(input, shadow, module, name));
  if (!fix) return undefined;
  const { problem, to, ...change } = fix;
  // The command names the script, so a renamed one could not be run again.
  if (search.script?.path === shadow.path) {
    const choices = [{ label: `Rename it to ${to}.py`, ...change }];
    return { rootCause: `${problem}. Rename it, and run it by its new name.`, choices };
  }
  // Only a run shows that a package is installed behind the file.
  return standardModules.has(module) ? change : { guesses: [change] };
}

/** Gives the file another name, if `name` is one of the module that it hides. */
async function renameFile(
  { codebase, failure, file: failing }: ProjectInput,
  shadow: SourceFile,
  module: string,
  name: string,
): Promise<(RuleFix & { problem: string; to: string }) | undefined> {
  const files = await pythonFiles(codebase);
  const isPackage = shadow.path.endsWith('/__init__.py');
  const base = isPackage ? path.posix.dirname(shadow.path) : shadow.path.slice(0, -'.py'.length);
  const defined = new Set([
    ...shadow.definitions.flatMap(({ names, parent }) => (parent ? [] : names)),
    ...shadow.imports.flatMap((item) => (item.module.split('.')[0] === module ? [] : (item.local ?? []))),
    ...files.flatMap((other) => (isBelow(base, other) ? (/^\w+/.exec(other.slice(base.length + 1))?.[0] ?? []) : [])),
  ]);
  const isStandard = standardModules.has(module);
  const isHidden = isStandard
    ? (standardModuleHas(module, [name]) ?? (failing === shadow || failure.frames.at(-1)?.library))
    : !defined.has(name) || knownPythonPackages.has(module);
  if (!isHidden || (defined.has(name) && failing !== shadow)) return undefined;

  const newName = [`local_${module}`, `project_${module}`].find((other) => !files.some((file) => file.includes(other)));
  if (newName === undefined) return undefined;
  const to = path.posix.join(base, '..', newName);
  const hidden = isStandard ? "the standard library's" : 'the package';
  const problem = `${isPackage ? `${base}/` : shadow.path} hides ${hidden} \`${module}\``;
  const edits: FileEdit[] = [];
  for (const file of await codebase.mentioning(module, shadow.path, new RegExp(`(?:from|import) .*\\b${module}\\b`))) {
    const isOwn = (other: string): boolean => file.path !== shadow.path && (other === '*' || defined.has(other));
    for (const statement of file.importStatements.filter(({ source }) => source.text.split('.')[0] === module))
      edits.push(edit(file, ...(await redirect(file, statement, { module, newName, isOwn }))));
  }
  const moved = isPackage ? await textFilesIn(codebase, base) : [shadow.path];
  const renamed = moved.map((file) => ({ path: file, to: to + file.slice(base.length) }));
  return { rootCause: `${problem}: it is renamed to \`${newName}\`.`, problem, to, edits, renamed };
}

/** A patch cannot move the others. */
async function textFilesIn({ project }: Codebase, folder: string): Promise<string[]> {
  const files = (await listFiles(project)).files.filter((file) => isBelow(folder, file));
  return filterAsync(files, async (file) => (await readProjectFile(project, file)) !== undefined);
}

/** Points at the new name whatever in an import of the module means the project's file. */
async function redirect(file: SourceFile, statement: ImportStatement, shadow: Shadow): Promise<Replacement[]> {
  const { module, newName, isOwn } = shadow;
  const { source } = statement;
  const [, inner] = source.text.split('.');
  const renamed = replace(source, newName + source.text.slice(module.length));
  const sites = sitesIn(file, [statement]);
  if (statement.kind === 'from') {
    const own = sites.filter(({ item }) => isOwn(inner ?? item.imported));
    if (own.length === sites.length) return [renamed];
    return moveOut(own.map((site) => ({ ...site, to: { ...importOrigin(site), module: newName } })));
  }
  const uses = await flatMapAsync(sites, boundUses);
  const own = uses.filter((use) => isOwn(inner ?? chainAfter(file, use)[0] ?? '')).map((use) => replace(use, newName));
  if (own.length === 0) return [];
  if (own.length < uses.length) return [importBelow(file, statement, newName), ...own];
  return statement.names[0]?.alias ? [renamed] : [renamed, ...own];
}
