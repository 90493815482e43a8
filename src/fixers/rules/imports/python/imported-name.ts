import path from 'node:path';
import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { isWellKnownPythonName, standardModules } from '../../known/python';
import { moduleMembers } from '../../members/modules';
import { correctDefinition } from '../../project-names';
import { isPython, readMessage, suggestedName, type FileEdit, type Replacement, type Rule } from '../../rule';
import { scopeOf } from '../../scopes/scopes';
import type { Candidate } from '../../spelling/closest';
import { findSlip } from '../../spelling/slip';
import { answer, edit, replace, type Option } from '../answers';
import { nearExports } from '../export-fit';
import { boundUses, renamed } from '../uses';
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

type Mend = (site: Site) => Promise<Replacement[]>;

/** A name that its module lacks: it has moved to another, or is a slip for one that is there. */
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
  const search = await SearchPath.of(input);
  const failing = { file, statement, item };
  const option = (label: string, reason: string, sure: boolean, mend: Mend): Option => ({
    label,
    reason,
    sure,
    change: async () => ({ edits: await mendAll(codebase, search, failing, mend) }),
  });
  const move = (where: string, originFor: (site: Site) => Promise<Origin | undefined>): Option =>
    option(`Import it from ${where}`, `it comes from ${where}`, true, async (site) => {
      const origin = await originFor(site);
      return origin ? moveOut(site.file, site.statement, [site.item], [importText(origin)]) : [];
    });
  const nameFor = (site: Site, target: string): Promise<string | undefined> =>
    search.nameFor(site.file, target, site.statement.from?.text.startsWith('.') ? 'relative' : 'absolute');

  const options: Option[] = [];
  const isStandard = home === undefined && standardModules.has(module.split('.')[0] ?? '');
  const isOwn = nearest !== undefined || module.startsWith('.') || failure.message.includes('(unknown location)');
  for (const { file: other, definition } of isOwn ? await importableDefinitions(codebase, file, name) : []) {
    const isLocal =
      other.path === search.script?.path ||
      (definition.kind === 'variable' && /\b__name__\b/.test(other.lines[definition.start - 1] ?? ''));
    if (other.path === home || (await nameFor(failing, other.path)) === undefined) continue;
    const moved = move(other.path, async (site) => {
      const meant = await nameFor(site, other.path);
      return meant === undefined ? undefined : { module: meant, name, alias: site.item.alias };
    });
    options.push({ ...moved, sure: !isLocal });
  }
  const taken = await membersTaken(file, statement, item);
  for (const other of isOwn && options.length === 0
    ? await modulesNamed(codebase, file, (last) => last === name)
    : []) {
    if (taken.length === 0 || !(await provides(codebase, other, taken)) || !(await nameFor(failing, other))) continue;
    options.push(move(other, async (site) => moduleOrigin((await nameFor(site, other)) ?? module, site.item.local)));
  }
  const standardHomes = isStandard ? standardHomesOf(name, module) : [];
  const suggested = suggestedName(failure);
  const members: Candidate[] = [
    ...((await moduleMembers(codebase, file, module))?.names ?? []),
    ...[...(isStandard ? (standardNames(module) ?? []) : []), ...(suggested ? [suggested] : [])].map((other) => ({
      name: other,
      builtIn: true,
    })),
    ...(isOwn && home === undefined ? await folderModules(codebase, file, module) : []),
  ];
  const sought = { file, name, home: home === undefined ? undefined : await codebase.open(home) };
  const near = options.length > 0 ? [] : await nearExports(input.flow.trees, sought, members);
  // `from collections import Defaultdict` is a slip, though `typing` has a name like it.
  for (const other of options.length === 0 && !near.some(({ sure }) => sure) ? standardHomes : []) {
    options.push(move(`\`${other}\``, (site) => Promise.resolve({ module: other, name, alias: site.item.alias })));
  }
  for (const { name: meant, sure } of options.length > 0 ? [] : near) {
    const isReversed = sure && isOwn && findSlip(name, meant, new Set())?.kind === 'reversed';
    const corrected = isReversed ? await correctDefinition(codebase, file, meant, name) : undefined;
    if (corrected) return corrected;
    // Importing both says that the author took them for two things.
    const hasBoth = file.imports.some((other) => other.imported === meant && other.module === module);
    const isOtherThing =
      isWellKnownPythonName(name) && !isStandard && findSlip(name, meant, new Set())?.kind !== 'typo';
    const fits =
      !isOtherThing &&
      sure &&
      !hasBoth &&
      (await fitsUses(failing, members.find((other) => other.name === meant)?.callable));
    const renaming = option(`Use \`${meant}\``, `the name is \`${meant}\``, fits, (site) => renameItem(site, meant));
    options.push({ ...renaming, renames: { written: name, meant } });
  }
  return answer(`\`${module}\` has no \`${name}\` to import`, options);
};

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
  return keeps ? [replace(item, `${meant} as ${item.local}`)] : [replace(item, meant), ...renamed(uses, meant)];
}

/** Mends the failing import, and every other of the same name from the same module. */
async function mendAll(codebase: Codebase, search: SearchPath, failing: Site, mend: Mend): Promise<FileEdit[]> {
  const { name } = failing.item;
  const keyOf = ({ file, statement }: Omit<Site, 'item'>): string =>
    moduleKey(file, statement.from?.text ?? '', search);
  const edits: FileEdit[] = [];
  for (const file of new Set([failing.file, ...(await codebase.mentioning(name, failing.file.path))])) {
    for (const statement of await statementsOf(file)) {
      const item = statement.names.find((other) => other.name === name);
      if (item && keyOf({ file, statement }) === keyOf(failing))
        edits.push(edit(file, ...(await mend({ file, statement, item }))));
    }
  }
  return edits;
}
