import path from 'node:path';
import type { SourceFile } from '../../../../context/code/codebase';
import type { ImportStatement } from '../../../../languages/imports';
import { filterAsync, flatMapAsync } from '../../../../system/lists';
import { importChain } from '../../cycles/graph';
import { edit, replace } from '../../edits';
import { isStandardModule } from '../../known/python';
import { answer, type Option } from '../../options';
import {
  isPython,
  readMessage,
  type FileEdit,
  type Replacement,
  type Rule,
  type RuleAnswer,
  type RuleInput,
} from '../../rule';
import { occurrencesOf } from '../../scopes/occurrences';
import { importedUses, namesWanted, statementsAt, withFilesMentioning, type ImportSite } from '../sites';
import type { ImportTarget } from '../target';
import { isBeside, splitModule } from './module-names';
import { targetsOf } from './module-targets';
import { provides } from './project-modules';
import { SearchPath } from './search-path';
import { needsOtherCommand } from './start-up';
import { itemText, moduleOrigin, moveOut } from './writing';

const messages = [
  /^No module named '(?<missing>[^']+)'/,
  /^attempted relative import (?<relative>with no known|beyond)/,
];
const oneDot = /^\.(?!\.)/;

/** A module that is misspelt, moved or renamed, lacks part of its package, or is named relatively where it cannot be. */
export const pythonModulePath: Rule = async (input) => {
  const { failure, codebase, file, line } = input;
  const { missing, relative } = readMessage(failure, messages);
  const statements = isPython(file) && (missing ?? relative) ? statementsAt(file, line) : [];
  const statement = statements.find(
    ({ source: { text } }) => text.startsWith('.') || `${text}.`.startsWith(`${missing}.`),
  );
  // A package that fails on a missing dependency of its own is not misspelt.
  const innermost = failure.frames.at(-1);
  if (!statement || (innermost?.library && !innermost.file.includes('importlib'))) return undefined;
  const module = statement.source.text;
  const search = await SearchPath.of(input);
  if (await needsOtherCommand(codebase, search, file, module)) return undefined;
  const undotted = relative && oneDot.test(module) && (await dropDots(input, search.script, module));
  if (undotted) return undotted;

  const targets = await targetsOf(codebase, file, statement, missing);
  const options = await flatMapAsync(targets, async (target): Promise<Option[]> => {
    const meant = await nameOf(search, file, module, target);
    if (meant === undefined) return [];
    const where = 'path' in target ? `${target.path} is imported as \`${meant}\`` : `the module is \`${meant}\``;
    const reason = meant === '' ? 'a script imports its neighbours by name' : where;
    const edits = (): Promise<FileEdit[]> => correctAll(input, search, module, target);
    return [{ label: `Import \`${meant}\``, reason, sure: target.sure, edits }];
  });
  const problem = relative
    ? `The relative import \`${module}\` reaches outside any package`
    : `There is no module \`${module}\``;
  return answer(`${problem} from ${file.path}`, options);
};

/** Makes absolute the relative imports of a script, and of the neighbours that it loads. */
async function dropDots(
  { codebase, file: failing }: RuleInput,
  script: SourceFile | undefined,
  module: string,
): Promise<RuleAnswer> {
  if (!script || !isBeside(failing.path, script.path)) return undefined;
  if (module !== '.' && !(await codebase.load(failing, module))) return undefined;
  const edits: FileEdit[] = [];
  for (const file of await codebase.mentioning('from .', script.path, /\bfrom \./)) {
    if (!isBeside(file.path, script.path) || !(await importChain(codebase, script.path, file.path))) continue;
    for (const statement of file.importStatements.filter(({ source }) => oneDot.test(source.text)))
      edits.push(await correctModule(file, statement, statement.source.text.slice(1)));
  }
  const rootCause = `${script.path} is run as a script, so it and its neighbours are in no package: they import each other by name, with no dot.`;
  return { rootCause, edits };
}

/** What `file` must write in place of `module`. Undefined when the target is out of reach, or is named so already. */
async function nameOf(
  search: SearchPath,
  file: SourceFile,
  module: string,
  target: ImportTarget,
): Promise<string | undefined> {
  if ('module' in target) return target.module;
  if (target.path === path.posix.join(search.roots[0] ?? '', '__init__.py') && /^\.+$/.test(module)) return '';
  // A name of one part shows no style.
  const name = await search.nameFor(file, target.path, module.includes('.') ? module : undefined);
  return name === module ? undefined : name;
}

/** Corrects the failing import of `module`, and every other that names the same missing one. */
async function correctAll(
  { codebase, file: failing }: RuleInput,
  search: SearchPath,
  module: string,
  target: ImportTarget,
): Promise<FileEdit[]> {
  const isSame = async (file: SourceFile, statement: ImportStatement): Promise<boolean> => {
    const written = statement.source.text;
    if (search.keyOf(file, written) !== search.keyOf(failing, module)) return false;
    const [found] = await codebase.resolve(file, written);
    if (found !== undefined && written.startsWith('.') !== module.startsWith('.')) return false;
    if (file === failing) return true;
    // A script in another folder has other neighbours, and may find the module among them.
    const isScript = !written.startsWith('.') && /^if __name__/m.test(file.text) && file !== search.script;
    if (found !== undefined && isBeside(found, file.path) && (isScript || !isBeside(file.path, failing.path)))
      return false;
    return 'module' in target || provides(codebase, target.path, await namesWanted(file, statement));
  };
  const { last } = splitModule(module);
  const pattern = new RegExp(`(?:from|import) .*\\b${last}\\b`);
  const edits: FileEdit[] = [];
  for (const file of last === '' ? [failing] : await withFilesMentioning(codebase, failing, last, pattern)) {
    for (const statement of await filterAsync(file.importStatements, (other) => isSame(file, other))) {
      const meant = await nameOf(search, file, statement.source.text, target);
      if (meant !== undefined) edits.push(await correctModule(file, statement, meant));
    }
  }
  return edits;
}

/** Names another module, in the statement and wherever the file spells the old one out. An empty name means the script's folder. */
async function correctModule(file: SourceFile, statement: ImportStatement, meant: string): Promise<FileEdit> {
  const { kind, source, names } = statement;
  if (kind === 'module' && names[0])
    return edit(file, ...(await correctWhole({ file, statement, item: names[0] }, meant)));
  const items = names.map(({ start, end }) => file.text.slice(start, end));
  return edit(file, meant === '' ? replace(statement, `import ${items.join(', ')}`) : replace(source, meant));
}

async function correctWhole(site: ImportSite, meant: string): Promise<Replacement[]> {
  const { file, statement, item } = site;
  const isRelative = meant.startsWith('.');
  if (item.alias !== undefined)
    return isRelative
      ? moveOut([{ ...site, to: moduleOrigin(meant, item.alias) }])
      : [replace(statement.source, meant)];
  const module = statement.source.text;
  const { last } = splitModule(meant);
  const isTaken = (await occurrencesOf(file)).some(({ name, binding }) => name === last && binding);
  const isDotted = !isRelative && (module.includes('.') || isStandardModule(meant)) && !(isTaken && last === meant);
  const local = isDotted ? meant : isTaken && last !== module ? module.replaceAll('.', '_') : last;
  const to = isDotted ? { module: meant } : moduleOrigin(meant, local);
  return [
    ...(to.name === undefined ? [replace(item, itemText(to))] : moveOut([{ ...site, to }])),
    ...(await importedUses(site)).map(({ start }) => replace({ start, end: start + module.length }, local)),
  ];
}
