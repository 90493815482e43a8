import path from 'node:path';
import type { SourceFile } from '../../../../context/code/codebase';
import { isBelow } from '../../../../system/project';
import { standardModules } from '../../known/python';
import { readMessage, type FileEdit, type ProjectRule, type Replacement } from '../../rule';
import { edit, insertBelow, replace } from '../answers';
import { boundUses, chainAfter } from '../uses';
import { standardModuleHas } from './known-imports';
import { pythonFiles, SearchPath } from './search-path';
import { statementsOf, type ImportedName, type Statement } from './statements';
import { importText, moveOut } from './writing';

const messages = [
  /^(?:partially initialized )?module '(?<module>\w+)'(?: from '[^']*')? has no attribute '(?<name>\w+)'/,
  /^cannot import name '(?<name>\w+)' from (?:partially initialized module )?'(?<module>\w+)'/,
  /^No module named '(?<module>\w+)\.(?<name>\w+)/,
];

interface Shadow {
  readonly module: string;
  readonly newName: string;
  /** Whether a name is one of the project's file, not of the standard module. */
  readonly isOwn: (name: string) => boolean;
}

/** A project file with the name of a standard module, which Python finds first. The file gets another name. */
export const shadowedModule: ProjectRule = async (input) => {
  const { failure, codebase } = input;
  // In a `random.py` of one's own, `from random import random` or `random.random()` meets the file itself.
  const isSelfCall = /^'module' object is not callable/.test(failure.message) && input.file;
  const stem = isSelfCall ? path.posix.parse(isSelfCall.path).name : undefined;
  const { module = stem, name = stem } = readMessage(failure, messages);
  if (failure.language !== 'python' || module === undefined || name === undefined || !standardModules.has(module))
    return undefined;
  const search = await SearchPath.of(input);
  const files = await pythonFiles(codebase);
  const places = search.roots.flatMap((root) =>
    [`${module}/__init__.py`, `${module}.py`].map((end) => path.posix.join(root, end)),
  );
  const shadow = await codebase.open(places.find((place) => files.includes(place)) ?? '');
  if (!shadow) return undefined;
  const isPackage = shadow.path.endsWith('/__init__.py');
  const base = isPackage ? path.posix.dirname(shadow.path) : shadow.path.slice(0, -'.py'.length);
  const defined = new Set([
    ...shadow.definitions.flatMap(({ names, parent }) => (parent ? [] : names)),
    ...shadow.imports.flatMap((item) => (item.module.split('.')[0] === module ? [] : (item.local ?? []))),
    ...files.flatMap((other) => (isBelow(base, other) ? (/^\w+/.exec(other.slice(base.length + 1))?.[0] ?? []) : [])),
  ]);
  const isStandard = standardModuleHas(module, [name]) ?? (input.file === shadow || failure.frames.at(-1)?.library);
  if (!isStandard || (defined.has(name) && input.file !== shadow)) return undefined;

  const newName = [`local_${module}`, `project_${module}`].find((other) => !files.some((file) => file.includes(other)));
  if (newName === undefined) return undefined;
  const to = path.posix.join(base, '..', newName);
  const problem = `${isPackage ? `${base}/` : shadow.path} hides the standard library's \`${module}\``;
  const edits: FileEdit[] = [];
  for (const file of await codebase.mentioning(module, shadow.path, new RegExp(`(?:from|import) .*\\b${module}\\b`))) {
    const isOwn = (other: string): boolean => file.path !== shadow.path && (other === '*' || defined.has(other));
    for (const statement of await statementsOf(file)) {
      edits.push(edit(file, ...(await redirect(file, statement, { module, newName, isOwn }))));
    }
  }
  const moved = isPackage ? files.filter((file) => isBelow(base, file)) : [shadow.path];
  const change = { edits, renamed: moved.map((file) => ({ path: file, to: to + file.slice(base.length) })) };
  // The command names the script, so a renamed one could not be run again.
  if (search.script?.path !== shadow.path)
    return { rootCause: `${problem}: it is renamed to \`${newName}\`.`, ...change };
  return {
    rootCause: `${problem}. Rename it, and run it by its new name.`,
    choices: [{ label: `Rename it to ${to}.py`, ...change }],
  };
};

/** Points at the new name whatever in a statement means the project's file. */
async function redirect(file: SourceFile, statement: Statement, shadow: Shadow): Promise<Replacement[]> {
  const { module, newName, isOwn } = shadow;
  const { from } = statement;
  if (!from) {
    const item = statement.names.find(({ name }) => name.split('.')[0] === module);
    return item ? redirectWhole(file, statement, item, shadow) : [];
  }
  const [top, inner] = from.text.split('.');
  if (top !== module) return [];
  const own = statement.names.filter(({ name }) => isOwn(inner ?? name));
  if (own.length === statement.names.length) return [replace(from, newName + from.text.slice(module.length))];
  const lines = own.map(({ name, alias }) => importText({ module: newName, name, alias }));
  return own.length === 0 ? [] : moveOut(file, statement, own, lines);
}

async function redirectWhole(
  file: SourceFile,
  statement: Statement,
  item: ImportedName,
  shadow: Shadow,
): Promise<Replacement[]> {
  const { module, newName, isOwn } = shadow;
  const [, inner] = item.name.split('.');
  const uses = await boundUses(file, statement, item.local);
  const own = uses.filter((use) => isOwn(inner ?? chainAfter(file, use)[0] ?? ''));
  if (own.length === 0) return [];
  const named = replace({ start: item.start, end: item.start + module.length }, newName);
  if (own.length === uses.length) return [named, ...(item.alias ? [] : own.map((use) => replace(use, newName)))];
  return [
    insertBelow(file.text, statement.end, `${statement.indent}import ${newName}`),
    ...own.map((use) => replace(use, newName)),
  ];
}
