import path from 'node:path';
import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { isStandardModule, isWellKnownPythonName, standardModules } from '../../known/python';
import { moduleMembers } from '../../members/modules';
import { correctDefinition } from '../../project-names';
import {
  isPython,
  readMessage,
  suggestedName,
  type FileEdit,
  type Replacement,
  type Rule,
  type RuleFix,
  type RuleInput,
} from '../../rule';
import { rename } from '../../scopes/occurrences';
import { scopeOf } from '../../scopes/scopes';
import type { Candidate } from '../../spelling/closest';
import { findMisspelling } from '../../spelling/misspelling';
import { answer, edit, replace, type Option } from '../answers';
import { nearExports } from '../export-fit';
import { boundUses } from '../uses';
import { listedModules, standardNames, usualModuleOf } from './known-imports';
import { importableDefinitions, modulesNamed, provides } from './project-modules';
import { moduleKey, SearchPath } from './search-path';
import { membersTaken, statementAt, statementsOf, type ImportedName, type Statement } from './statements';
import { importText, moduleOrigin, moveOut, type Origin } from './writing';

interface Site {
  readonly file: SourceFile;
  readonly statement: Statement;
  readonly item: ImportedName;
}

type Repair = (site: Site) => Promise<Replacement[]>;

/** The import that failed, and what is known of its module. */
interface Missing {
  readonly input: RuleInput;
  readonly search: SearchPath;
  readonly failing: Site;
  readonly module: string;
  /** The module's file in the project. */
  readonly home: string | undefined;
  readonly isStandard: boolean;
  readonly isOwn: boolean;
}

/** A name that its module lacks: it has moved to another, or is a misspelling of one that is there. */
export const pythonImportedName: Rule = async (input) => {
  const { failure, codebase, file, line } = input;
  const { name } = readMessage(failure, [
    /^cannot import name '(?<name>[^']+)' from (?:partially initialized module )?'/,
  ]);
  const statement = name !== undefined && isPython(file) ? await statementAt(file, line) : undefined;
  const item = statement?.names.find((other) => other.name === name);
  if (name === undefined || !statement?.from || !item) return undefined;
  const module = statement.from.text;
  const [nearest] = await codebase.resolve(file, module);
  // Inside a package, a bare `calendar` is the standard module and not the neighbour of that name.
  const isHidden = nearest !== undefined && standardModules.has(module) && !namesPath(failure.message, nearest);
  const home = isHidden ? undefined : nearest;
  // The module has it, but had not got that far: a cycle.
  if (home !== undefined && home !== file.path && (await provides(codebase, home, [name]))) return undefined;
  const isStandard = home === undefined && isStandardModule(module);
  const isOwn = nearest !== undefined || module.startsWith('.') || failure.message.includes('(unknown location)');
  const search = await SearchPath.of(input);
  const missing = { input, search, failing: { file, statement, item }, module, home, isStandard, isOwn };
  const moves = isOwn ? await movesInProject(missing) : [];
  const options = moves.length > 0 ? moves : await otherNames(missing);
  return Array.isArray(options) ? answer(`\`${module}\` has no \`${name}\` to import`, options) : options;
};

function option(
  { input, search, failing }: Missing,
  label: string,
  reason: string,
  sure: boolean,
  repair: Repair,
): Option {
  return { label, reason, sure, edits: () => repairAll(input.codebase, search, failing, repair) };
}

function move(missing: Missing, where: string, originFor: (site: Site) => Promise<Origin | undefined>): Option {
  return option(missing, `Import it from ${where}`, `it comes from ${where}`, true, async (site) => {
    const origin = await originFor(site);
    return origin ? moveOut(site.file, site.statement, [site.item], [importText(origin)]) : [];
  });
}

/** The project's other modules that define the name, or else are called so. */
async function movesInProject(missing: Missing): Promise<Option[]> {
  const { input, search, failing, module, home } = missing;
  const { codebase } = input;
  const { file, statement, item } = failing;
  const { name } = item;
  const nameFor = (site: Site, target: string): Promise<string | undefined> =>
    search.nameFor(site.file, target, site.statement.from?.text.startsWith('.') ? 'relative' : 'absolute');
  const options: Option[] = [];
  for (const { file: other, definition } of await importableDefinitions(codebase, file, name)) {
    const isLocal =
      other.path === search.script?.path ||
      (definition.kind === 'variable' && /\b__name__\b/.test(other.lines[definition.start - 1] ?? ''));
    if (other.path === home || (await nameFor(failing, other.path)) === undefined) continue;
    const moved = move(missing, other.path, async (site) => {
      const meant = await nameFor(site, other.path);
      return meant === undefined ? undefined : { module: meant, name, alias: site.item.alias };
    });
    options.push({ ...moved, sure: !isLocal });
  }
  if (options.length > 0) return options;
  const taken = await membersTaken(file, statement, item);
  for (const other of await modulesNamed(codebase, file, (last) => last === name)) {
    if (taken.length === 0 || !(await provides(codebase, other, taken)) || !(await nameFor(failing, other))) continue;
    options.push(
      move(missing, other, async (site) => moduleOrigin((await nameFor(site, other)) ?? module, site.item.local)),
    );
  }
  return options;
}

async function membersOf({ input, module, home, isStandard, isOwn }: Missing): Promise<Candidate[]> {
  const { failure, codebase, file } = input;
  const suggested = suggestedName(failure);
  const builtIn = [...(isStandard ? (standardNames(module) ?? []) : []), ...(suggested ? [suggested] : [])];
  return [
    ...((await moduleMembers(codebase, file, module))?.names ?? []),
    ...builtIn.map((name) => ({ name, builtIn: true })),
    ...(isOwn && home === undefined ? await folderModules(codebase, file, module) : []),
  ];
}

/** The module's near names, or the standard modules that have this one. It is a fix where the definition is the typo. */
async function otherNames(missing: Missing): Promise<Option[] | RuleFix> {
  const { input, failing, module, home, isStandard, isOwn } = missing;
  const { codebase, file, flow } = input;
  const { name } = failing.item;
  const members = await membersOf(missing);
  const sought = { file, name, home: home === undefined ? undefined : await codebase.open(home) };
  const near = await nearExports(flow.trees, sought, members);
  // `from collections import Defaultdict` is a misspelling, though `typing` has a name like it.
  const homes = isStandard && !near.some(({ sure }) => sure) ? standardHomesOf(name, module) : [];
  const options = homes.map((other) =>
    move(missing, `\`${other}\``, (site) => Promise.resolve({ module: other, name, alias: site.item.alias })),
  );
  for (const { name: meant, sure } of homes.length > 0 ? [] : near) {
    const kind = findMisspelling(name, meant, new Set())?.kind;
    const corrected = sure && isOwn && kind === 'reversed' && (await correctDefinition(codebase, file, meant, name));
    if (corrected) return corrected;
    // Importing both says that the author took them for two things.
    const hasBoth = file.imports.some((other) => other.imported === meant && other.module === module);
    const isOtherThing = isWellKnownPythonName(name) && !isStandard && kind !== 'typo';
    const isCallable = members.find((other) => other.name === meant)?.callable;
    const fits = !isOtherThing && sure && !hasBoth && (await fitsUses(failing, isCallable));
    const renaming = option(missing, `Use \`${meant}\``, `the name is \`${meant}\``, fits, (site) =>
      renameItem(site, meant),
    );
    options.push({ ...renaming, renames: { written: name, meant } });
  }
  return options;
}

function namesPath(message: string, file: string): boolean {
  return message.replaceAll('\\', '/').includes(`/${file})`);
}

function standardHomesOf(name: string, module: string): string[] {
  const all = listedModules().filter((other) => other !== module && standardNames(other)?.has(name));
  const inside = all.filter((other) => other.startsWith(`${module}.`));
  const usual = usualModuleOf(name);
  return inside.length > 0 ? inside : usual !== undefined && usual !== module ? [usual] : all;
}

/** The modules of a package that has no `__init__.py`. */
async function folderModules(codebase: Codebase, file: SourceFile, module: string): Promise<{ name: string }[]> {
  const folder = module.startsWith('.')
    ? path.posix.join(
        file.path,
        module.replace(/^\.+/, (dots) => '../'.repeat(dots.length)).replace(/(?<=\w)\./g, '/'),
        '.',
      )
    : module.replaceAll('.', '/');
  const all = await modulesNamed(codebase, file, () => true);
  return all
    .filter((other) => `/${path.posix.dirname(other)}`.endsWith(`/${folder}`))
    .map((other) => path.posix.parse(other));
}

async function fitsUses({ file, statement, item }: Site, isCallable: boolean | undefined): Promise<boolean> {
  const uses = await boundUses(file, statement, item.local);
  return isCallable !== false || !uses.some(({ role }) => role === 'call');
}

/** Where the right name is in use for something else, the file keeps its own as an alias. */
async function renameItem({ file, statement, item }: Site, meant: string): Promise<Replacement[]> {
  const uses = await boundUses(file, statement, item.local);
  const isPassedOn = file.path.endsWith('__init__.py') && new RegExp(`['"]${item.name}['"]`).test(file.text);
  const keeps = item.alias !== undefined || isPassedOn || uses.some(({ scope }) => scopeOf(meant, scope));
  return keeps ? [replace(item, `${meant} as ${item.local}`)] : [replace(item, meant), ...rename(uses, meant, true)];
}

/** Fixes the failing import, and every other of the same name from the same module. */
async function repairAll(codebase: Codebase, search: SearchPath, failing: Site, repair: Repair): Promise<FileEdit[]> {
  const { name } = failing.item;
  const keyOf = ({ file, statement }: Omit<Site, 'item'>): string =>
    moduleKey(file, statement.from?.text ?? '', search);
  const edits: FileEdit[] = [];
  for (const file of new Set([failing.file, ...(await codebase.mentioning(name, failing.file.path))])) {
    for (const statement of await statementsOf(file)) {
      const item = statement.names.find((other) => other.name === name);
      if (item && keyOf({ file, statement }) === keyOf(failing))
        edits.push(edit(file, ...(await repair({ file, statement, item }))));
    }
  }
  return edits;
}
