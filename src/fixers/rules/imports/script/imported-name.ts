import { flatMapAsync } from '../../../../system/lists';
import { edit, replace } from '../../edits';
import { moduleMembers } from '../../members/modules';
import { withNearbyMisspellings } from '../../members/nearby-misspellings';
import { answer } from '../../options';
import {
  readMessage,
  suggestedName,
  type FileEdit,
  type Replacement,
  type Rule,
  type RuleAnswer,
  type RuleInput,
} from '../../rule';
import { closestName } from '../../spelling/closest';
import { isPlainMisspelling } from '../../spelling/meant-name';
import {
  comesFrom,
  likelyExports,
  optionFor,
  renameTo,
  renamings,
  rewriteAll,
  type FailedImport,
  type ImportFix,
  type Rewrite,
} from '../imported-name';
import { likelyNames } from '../likeness';
import { mayImport } from '../side-files';
import { boundUses, isNamed, sitesIn, statementsAt, type ImportSite } from '../sites';
import { membersAfter } from '../uses';
import { blamedSites, sitesUsedAt } from './blamed-sites';
import { formsOf } from './export-forms';
import { builtInHas, usualModuleOf } from './known-imports';
import { exportsOf, hasExport, importedAs, isNativeModule, isScript, specifierFor, type Exports } from './modules';
import { toModule } from './to-module';
import { exportWanted } from './unexported';
import { moveOut } from './writing';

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
  for (const site of isScript(input.file) ? await suspects(input) : []) {
    const failed = await withModule(input, site);
    const fix = (await convertModule(failed)) ?? (await changeForm(failed)) ?? (await unexportedMember(failed));
    if (fix) return fix;
    if (isAbsent(failed)) return (await addExport(failed)) ?? otherExport(failed);
  }
  return undefined;
};

interface FailedScriptImport extends FailedImport {
  /** Where the module is a script of the project. */
  readonly offered: Exports | undefined;
}

async function withModule(input: RuleInput, site: ImportSite): Promise<FailedScriptImport> {
  const home = await input.codebase.load(site.file, site.statement.source.text);
  return { ...site, input, home, offered: await exportsOf(input.codebase, home) };
}

/** The import that the message names, or those that the failing line uses. */
async function suspects(input: RuleInput): Promise<ImportSite[]> {
  const { failure, file, line } = input;
  const { name } = readMessage(failure, messages);
  if (name !== undefined) return sitesIn(file, statementsAt(file, line)).filter(({ item }) => item.imported === name);
  return failedUse.test(failure.message) ? blamedSites(input) : [];
}

const describeLack = ({ statement, item: { imported } }: ImportSite): string =>
  `\`${statement.source.text}\` has no ${imported === 'default' ? 'default export' : `export \`${imported}\``}`;

async function convertModule({ input: { codebase }, home, offered }: FailedScriptImport): Promise<RuleAnswer> {
  if (!home || offered?.isModule || !(await isNativeModule(codebase, home))) return undefined;
  const converted = await toModule(codebase, home);
  const rootCause = `${home.path} is an ES module, so it must use \`export\`, not \`module.exports\`.`;
  return converted && { rootCause, edits: [edit(home, ...converted)] };
}

async function changeForm(failed: FailedScriptImport): Promise<RuleAnswer> {
  const { input, item, offered } = failed;
  const options = (await formsOf(failed, offered, input.failure.message)).map((form) => optionFor(failed, form));
  const isPresent = item.imported === '*' || (offered && hasExport(offered, item.imported));
  const problem = isPresent ? `\`${item.local}\` is imported in the wrong form` : describeLack(failed);
  return withLikewise(failed, await answer(problem, options), otherForms);
}

/** `prices.round(…)`, where the module defines `round` and leaves it out of its exports. */
async function unexportedMember(failed: FailedScriptImport): Promise<RuleAnswer> {
  const { input, item, offered } = failed;
  const { codebase, failure, file, line } = input;
  const isWhole = item.imported === '*' || (item.imported === 'default' && !offered?.isModule);
  if (!isWhole || !offered?.complete) return undefined;
  const uses = (await boundUses(failed)).filter((use) => use.line === line);
  const called = /([\p{L}\p{N}_$]+) is not a (?:function|constructor)/u.exec(failure.message)?.[1];
  const name = membersAfter(file, uses).find((member) => !hasExport(offered, member) && member === (called ?? member));
  if (name === undefined || likelyNames(file, name, offered.names).some(({ sure }) => sure)) return undefined;
  const exported = await exportWanted(codebase, offered, name);
  return (
    exported && { rootCause: `${offered.file.path} defines \`${name}\`, but must also export it.`, edits: [exported] }
  );
}

function isAbsent({ input, statement, item, offered }: FailedScriptImport): boolean {
  const isStated = readMessage(input.failure, messages).name !== undefined;
  if (!isNamed(item)) return false;
  if (offered) return !hasExport(offered, item.imported) && (offered.complete || isStated);
  return isStated || builtInHas(statement.source.text, [item.imported]) === false;
}

/** The module defines the name, and does not export it. */
async function addExport(failed: FailedScriptImport): Promise<RuleAnswer> {
  const { input, file, item, offered } = failed;
  const exported = offered && (await exportWanted(input.codebase, offered, item.imported));
  if (!exported) return undefined;
  // Beside an export of almost that name, it may be private on purpose.
  const rivals = likelyNames(file, item.imported, offered.names)
    .filter(({ sure }) => sure)
    .map(({ name }) =>
      optionFor(failed, { label: `Use \`${name}\``, reason: '', sure: false, rewrite: renameTo(name) }),
    );
  const [label, reason] = [`Export \`${item.imported}\``, `${offered.file.path} defines it, but must also export it`];
  return answer(describeLack(failed), [
    { label, reason, sure: rivals.length === 0, edits: () => [exported] },
    ...rivals,
  ]);
}

/** The same name in another module, or a likely one in this. */
async function otherExport(failed: FailedScriptImport): Promise<RuleAnswer> {
  const { input, statement, home } = failed;
  const moves = (await otherHomes(failed)).map((move) => optionFor(failed, move));
  const suggested = suggestedName(input.failure);
  const members = [
    ...((await moduleMembers(input.codebase, input.file, statement.source.text))?.names ?? []),
    ...(suggested ? [{ name: suggested, builtIn: !home }] : []),
  ];
  const options = moves.length > 0 ? moves : await renamings(failed, await likelyExports(failed, members));
  if (!Array.isArray(options)) return options;
  return withLikewise(failed, await answer(describeLack(failed), options), otherMisspellings);
}

/** The other modules that export the name: the project's for one of the project's, and Node's for one of Node's. */
async function otherHomes({ input: { codebase }, file, statement, item, home }: FailedImport): Promise<ImportFix[]> {
  const move = (site: ImportSite, module: string, imported = site.item.imported): Replacement[] =>
    site.statement.names.length === 1 && imported === site.item.imported
      ? [replace(site.statement.source, module)]
      : moveOut(site, { ...site.item, imported, isType: site.item.isType || site.statement.isForTypes }, module);
  if (!home) {
    const usual = builtInHas(statement.source.text, []) === undefined ? undefined : usualModuleOf(item.imported);
    const module = `${statement.source.text.startsWith('node:') ? 'node:' : ''}${usual}`;
    return usual === undefined ? [] : [comesFrom(`\`${module}\``, (site) => move(site, module))];
  }
  const others = new Set((await codebase.defining(item.imported, file.path)).map((found) => found.file));
  return flatMapAsync(others, async (other) => {
    if (other === home || !mayImport(file, other.path)) return [];
    const imported = importedAs(await exportsOf(codebase, other), item.imported, statement.kind);
    const rewrite: Rewrite = async (site) =>
      move(site, await specifierFor(codebase, site.file, other.path, site.statement.source.text), imported);
    return imported === undefined ? [] : [comesFrom(other.path, rewrite)];
  });
}

/** A mistake of the same kind as the one that failed. */
interface Likewise {
  readonly reason: string;
  readonly edits: readonly FileEdit[];
}

async function withLikewise(
  failed: FailedImport,
  repaired: RuleAnswer,
  find: (failed: FailedImport) => Promise<Likewise[]>,
): Promise<RuleAnswer> {
  if (!repaired || 'choices' in repaired) return repaired;
  const others = await find(failed);
  return withNearbyMisspellings(failed.input, {
    ...repaired,
    rootCause: [repaired.rootCause, ...others.map(({ reason }) => `Likewise, ${reason}.`)].join(' '),
    edits: [...repaired.edits, ...others.flatMap(({ edits }) => edits)],
  });
}

/** The failing line's other imports that are surely in the wrong form, or it would fail again in the same way. */
async function otherForms({ input, file, statement }: FailedImport): Promise<Likewise[]> {
  const sites = (await sitesUsedAt(file, input.line)).filter((site) => site.statement !== statement);
  // Each form rewrites its whole statement, so one name of each is enough.
  const firsts = sites.filter((site, index) => site.statement !== sites[index - 1]?.statement);
  return flatMapAsync(firsts, async (site) => {
    const other = await withModule(input, site);
    const [form, another] = other.offered ? await formsOf(other, other.offered, '') : [];
    return form?.sure && !another ? [{ reason: form.reason, edits: await rewriteAll(other, form.rewrite) }] : [];
  });
}

/** The file's other misspelt names from a `require`, which are merely undefined and may fail nowhere. */
function otherMisspellings({ input, file, item: failing }: FailedImport): Promise<Likewise[]> {
  return flatMapAsync(sitesIn(file), async (site) => {
    const { statement, item } = site;
    if (statement.kind !== 'require' || item === failing || item.imported === '*') return [];
    const other = await withModule(input, site);
    const match =
      other.offered?.complete && closestName({ name: item.imported, role: 'type', source: file }, other.offered.names);
    const meant = match && isPlainMisspelling(match) ? match.candidate.name : undefined;
    if (meant === undefined || statement.names.some(({ imported }) => imported === meant)) return [];
    return [{ reason: `\`${item.imported}\` is \`${meant}\``, edits: await rewriteAll(other, renameTo(meant)) }];
  });
}
