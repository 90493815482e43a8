import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { moduleMembers } from '../../members/modules';
import { withProvenMisspellings } from '../../members/proven-misspellings';
import { correctDefinition } from '../../project-names';
import {
  readMessage,
  suggestedName,
  type FileEdit,
  type Replacement,
  type Rule,
  type RuleAnswer,
  type RuleInput,
} from '../../rule';
import { occurrencesOf, rename } from '../../scopes/occurrences';
import { scopeOf } from '../../scopes/scopes';
import { closestName } from '../../spelling/closest';
import { findMisspelling } from '../../spelling/misspelling';
import { isPlainMisspelling } from '../../spelling/weigh';
import { answer, edit, isSideFile, replace, type Option } from '../answers';
import { nearExports } from '../export-fit';
import { nearNames } from '../likeness';
import { boundUses, membersAfter } from '../uses';
import { formsOf, type Repair, type Site } from './export-forms';
import { builtInHas, usualModuleOf } from './known-imports';
import { exportsOf, hasExport, importedAs, isNativeModule, specifierFor, type Exports } from './modules';
import { toModule } from './module-system';
import { importsOf, isScript } from './statements';
import { exportWanted } from './unexported';
import { moveOut, specifierText, statementText } from './writing';

const messages = [
  /does not provide an export named '(?<name>[^']+)'/,
  /Named export '(?<name>[^']+)' not found/,
  /has no exported member (?:named )?'(?<name>[^']+)'/,
  /declares '(?<name>[^']+)' locally, but it is not exported/,
  /No matching export in .* for import "(?<name>[^"]+)"/,
  /has no (?<name>default) export/,
];
// CommonJS, and ES modules as test runners compile them, fail only where the name is used.
const failedUse =
  /is not (?:a function|a constructor|iterable)|Cannot (?:read propert|destructure|convert undefined)|not callable|not constructable/;

/** An import that its module does not offer: default against named, a name that has moved, or a misspelling of one that is there. */
export const scriptImportedName: Rule = async (input) => {
  const { failure, codebase, file } = input;
  for (const site of isScript(file) ? await suspects(input) : []) {
    const { statement, binding } = site;
    const [path] = await codebase.resolve(file, statement.source.text);
    const home = path === undefined ? undefined : await codebase.open(path);
    const offered = home && isScript(home) ? await exportsOf(codebase, home) : undefined;
    const imported = { input, site, path, home, offered };
    const converted = await convertExports(imported);
    if (converted) return converted;
    const forms = await formsOf(site, home, offered, failure.message);
    if (forms.length > 0) {
      const isPresent = binding.imported === '*' || (offered && hasExport(offered, binding.imported));
      const options = forms.map(({ label, reason, sure, repair }) => option(imported, label, reason, sure, repair));
      const problem = isPresent ? `\`${binding.local}\` is imported in the wrong form` : describeLack(site);
      return withLikewise(input, await answer(problem, options), () => otherForms(input, site));
    }
    const member = await unexportedMember(imported);
    if (member) return member;
    if (isAbsent(imported)) return (await addExport(imported)) ?? otherExport(imported);
  }
  return undefined;
};

/** A suspect import, and its module where that is a file of the project. */
interface Imported {
  readonly input: RuleInput;
  readonly site: Site;
  readonly path: string | undefined;
  readonly home: SourceFile | undefined;
  readonly offered: Exports | undefined;
}

function option({ input, site, path }: Imported, label: string, reason: string, sure: boolean, repair: Repair): Option {
  return { label, reason, sure, edits: () => repairAll(input.codebase, site, path, repair) };
}

const describeLack = ({ statement, binding: { imported } }: Site): string =>
  `\`${statement.source.text}\` has no ${imported === 'default' ? 'default export' : `export \`${imported}\``}`;

async function convertExports({ input: { codebase }, home, offered }: Imported): Promise<RuleAnswer> {
  if (!home || offered?.isModule || !(await isNativeModule(codebase, home))) return undefined;
  const converted = await toModule(codebase, home);
  const rootCause = `${home.path} is an ES module, so it must use \`export\`, not \`module.exports\`.`;
  return converted && { rootCause, edits: [edit(home, ...converted)] };
}

function isAbsent({ input, site, offered }: Imported): boolean {
  const name = site.binding.imported;
  const isStated = readMessage(input.failure, messages).name !== undefined;
  if (name === '*' || name === 'default') return false;
  if (offered) return !hasExport(offered, name) && (offered.complete || isStated);
  return isStated || builtInHas(site.statement.source.text, [name]) === false;
}

/** The module defines the name, and does not export it. */
async function addExport(imported: Imported): Promise<RuleAnswer> {
  const { input, site, home, offered } = imported;
  const name = site.binding.imported;
  const added = home && offered ? await exportWanted(input.codebase, home, offered, name) : [];
  if (!home || added.length === 0) return undefined;
  const exporting = {
    label: `Export \`${name}\``,
    reason: `${home.path} defines it, but must also export it`,
    edits: () => [edit(home, ...added)],
  };
  // Beside an export of almost that name, it may be private on purpose.
  const rivals = nearNames(site.file, name, offered?.names ?? []).filter(({ sure }) => sure);
  const others = rivals.map(({ name: meant }) =>
    option(imported, `Use \`${meant}\``, '', false, (other) => renameBinding(other, meant)),
  );
  return answer(describeLack(site), [{ ...exporting, sure: rivals.length === 0 }, ...others]);
}

/** The same name in another module, or a near one in this. */
async function otherExport(imported: Imported): Promise<RuleAnswer> {
  const { input, site, home } = imported;
  const { failure, codebase, file } = input;
  const [name, module] = [site.binding.imported, site.statement.source.text];
  const options = (await otherHomes(codebase, site, home)).map(({ label, repair }) =>
    option(imported, `Import it from ${label}`, `it comes from ${label}`, true, repair),
  );
  const suggested = suggestedName(failure);
  const members = [
    ...((await moduleMembers(codebase, file, module))?.names ?? []),
    ...(suggested ? [{ name: suggested, builtIn: !home }] : []),
  ];
  const near = options.length > 0 ? [] : await nearExports(input.flow.trees, { file, home, name }, members);
  for (const { name: meant, sure } of near) {
    const isReversed = sure && home && findMisspelling(name, meant, new Set())?.kind === 'reversed';
    const corrected = isReversed ? await correctDefinition(codebase, file, meant, name) : undefined;
    if (corrected) return corrected;
    // Importing both says that the author took them for two things.
    const hasBoth = file.imports.some((other) => other.imported === meant && other.module === module);
    const repair: Repair = (other) => renameBinding(other, meant);
    const renaming = option(imported, `Use \`${meant}\``, `the name is \`${meant}\``, sure && !hasBoth, repair);
    options.push({ ...renaming, renames: { written: name, meant } });
  }
  return withLikewise(input, await answer(describeLack(site), options), () => otherMisspellings(input, site));
}

/** A mistake of the same kind as the one that failed. */
interface Likewise {
  readonly reason: string;
  readonly edits: readonly FileEdit[];
}

async function withLikewise(
  input: RuleInput,
  repaired: RuleAnswer,
  find: () => Promise<Likewise[]>,
): Promise<RuleAnswer> {
  if (!repaired || 'choices' in repaired) return repaired;
  const others = await find();
  return withProvenMisspellings(input, {
    ...repaired,
    rootCause: [repaired.rootCause, ...others.map(({ reason }) => `Likewise, ${reason}.`)].join(' '),
    edits: [...repaired.edits, ...others.flatMap(({ edits }) => edits)],
  });
}

/** The failing line's other imports that are surely in the wrong form, or it would fail again in the same way. */
async function otherForms({ codebase, file, line }: RuleInput, failing: Site): Promise<Likewise[]> {
  const used = await namesUsedAt(file, line);
  const others: Likewise[] = [];
  for (const statement of (await importsOf(file)).filter((other) => other !== failing.statement)) {
    const binding = statement.bindings.find(({ local }) => used.has(local));
    const home = binding && (await codebase.load(file, statement.source.text));
    if (!binding || !home || !isScript(home)) continue;
    const site = { file, statement, binding };
    const [form, another] = await formsOf(site, home, await exportsOf(codebase, home), '');
    if (form?.sure && !another)
      others.push({ reason: form.reason, edits: await repairAll(codebase, site, home.path, form.repair) });
  }
  return others;
}

/** The file's other misspelt names from a `require`, which are merely undefined and may fail nowhere. */
async function otherMisspellings({ codebase, file }: RuleInput, failing: Site): Promise<Likewise[]> {
  const others: Likewise[] = [];
  for (const statement of (await importsOf(file)).filter(({ kind }) => kind === 'require')) {
    const named = statement.bindings.filter((other) => other !== failing.binding && other.imported !== '*');
    const home = named.length > 0 ? await codebase.load(file, statement.source.text) : undefined;
    const offered = home && isScript(home) ? await exportsOf(codebase, home) : undefined;
    if (!offered?.complete) continue;
    for (const binding of named) {
      const match = closestName({ name: binding.imported, role: 'type', source: file }, offered.names);
      if (
        !match ||
        !isPlainMisspelling(match) ||
        statement.bindings.some(({ imported }) => imported === match.candidate.name)
      )
        continue;
      const meant = match.candidate.name;
      const edits = await repairAll(codebase, { file, statement, binding }, home?.path, (site) =>
        renameBinding(site, meant),
      );
      others.push({ reason: `\`${binding.imported}\` is \`${meant}\``, edits });
    }
  }
  return others;
}

/** `prices.round(…)`, where the module defines `round` and leaves it out of its exports. */
async function unexportedMember({ input, site, home, offered }: Imported): Promise<RuleAnswer> {
  const { codebase, failure, file, line } = input;
  const { statement, binding } = site;
  const isWhole = binding.imported === '*' || (binding.imported === 'default' && !offered?.isModule);
  if (!isWhole || !home || !offered?.complete) return undefined;
  const uses = (await boundUses(file, statement, binding.local)).filter((use) => use.line === line);
  const called = /([\p{L}\p{N}_$]+) is not a (?:function|constructor)/u.exec(failure.message)?.[1];
  const name = membersAfter(file, uses).find((member) => !hasExport(offered, member) && member === (called ?? member));
  if (name === undefined || nearNames(file, name, offered.names).some(({ sure }) => sure)) return undefined;
  const added = await exportWanted(codebase, home, offered, name);
  const rootCause = `${home.path} defines \`${name}\`, but must also export it.`;
  return added.length > 0 ? { rootCause, edits: [edit(home, ...added)] } : undefined;
}

async function namesUsedAt(file: SourceFile, line: number): Promise<Set<string>> {
  return new Set((await occurrencesOf(file)).filter((use) => use.line === line && !use.binding).map((use) => use.name));
}

/** The import that the message names, or those that the failing line uses. */
async function suspects({ failure, file, line }: RuleInput): Promise<Site[]> {
  const { name } = readMessage(failure, messages);
  if (name === undefined && !failedUse.test(failure.message)) return [];
  const sites = (await importsOf(file)).flatMap((statement) =>
    statement.bindings.map((binding) => ({ file, statement, binding })),
  );
  if (name !== undefined)
    return sites.filter(
      ({ statement, binding }) => binding.imported === name && statement.line <= line && line <= statement.lastLine,
    );
  const used = await namesUsedAt(file, line);
  const [, callee] = /^(.*) is not (?:a function|a constructor|iterable)/.exec(failure.message) ?? [];
  const words = callee?.split(/[^\p{L}\p{N}_$]+/u);
  const isBlamed = ({ binding }: Site): boolean =>
    !words || words.some((word) => word === binding.local || word === binding.imported || word === 'default');
  return sites.filter((site) => used.has(site.binding.local) && isBlamed(site));
}

/** The other modules that export the name: the project's for one of the project's, and Node's for one of Node's. */
async function otherHomes(
  codebase: Codebase,
  { file, statement, binding }: Site,
  home: SourceFile | undefined,
): Promise<{ label: string; repair: Repair }[]> {
  const move = (site: Site, module: string, imported = site.binding.imported): Replacement[] => {
    const isType = site.binding.isType || site.file.text.startsWith('import type', site.statement.start);
    const text = statementText(site.file, site.statement.kind, [{ ...site.binding, imported, isType }], module);
    return site.statement.bindings.length === 1 && imported === site.binding.imported
      ? [replace(site.statement.source, module)]
      : moveOut(site.file, site.statement, [site.binding], text);
  };
  const name = binding.imported;
  if (!home) {
    const usual = builtInHas(statement.source.text, []) === undefined ? undefined : usualModuleOf(name);
    const module = `${statement.source.text.startsWith('node:') ? 'node:' : ''}${usual}`;
    return usual === undefined
      ? []
      : [{ label: `\`${module}\``, repair: (site) => Promise.resolve(move(site, module)) }];
  }
  const homes: { label: string; repair: Repair }[] = [];
  for (const other of new Set((await codebase.defining(name, file.path)).map((found) => found.file))) {
    if (other === file || other === home || (isSideFile(other.path) && !isSideFile(file.path))) continue;
    const imported = importedAs(await exportsOf(codebase, other), name, statement.kind);
    const repair: Repair = async (site) =>
      move(site, await specifierFor(codebase, site.file, other.path, site.statement.source.text), imported);
    if (imported !== undefined) homes.push({ label: other.path, repair });
  }
  return homes;
}

/** Where the right name is in use for something else, the file keeps its own as an alias. */
async function renameBinding({ file, statement, binding }: Site, meant: string): Promise<Replacement[]> {
  const uses = await boundUses(file, statement, binding.local);
  const keeps = binding.local !== binding.imported || uses.some(({ scope }) => scopeOf(meant, scope));
  const text = specifierText(statement.kind, { ...binding, imported: meant, local: keeps ? binding.local : meant });
  return [replace(binding, text), ...(keeps ? [] : rename(uses, meant, true))];
}

/** Fixes the failing import, and every other of the same name from the same module. */
async function repairAll(
  codebase: Codebase,
  failing: Site,
  home: string | undefined,
  repair: Repair,
): Promise<FileEdit[]> {
  const { imported, local } = failing.binding;
  const isWhole = imported === '*' || imported === 'default';
  const edits: FileEdit[] = [];
  for (const file of new Set([
    failing.file,
    ...(await codebase.mentioning(isWhole ? local : imported, failing.file.path)),
  ])) {
    for (const statement of await importsOf(file)) {
      const binding = statement.bindings.find(
        (other) => other.imported === imported && (!isWhole || other.local === local),
      );
      if (!binding || (statement.kind === 'require') !== (failing.statement.kind === 'require')) continue;
      const isSame =
        home === undefined
          ? statement.source.text === failing.statement.source.text
          : (await codebase.resolve(file, statement.source.text)).includes(home);
      if (isSame) edits.push(edit(file, ...(await repair({ file, statement, binding }))));
    }
  }
  return edits;
}
