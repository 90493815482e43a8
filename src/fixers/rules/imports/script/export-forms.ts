import path from 'node:path';
import { replace } from '../../edits';
import type { Replacement } from '../../rule';
import { occurrencesOf } from '../../scopes/occurrences';
import type { FailedImport, ImportFix, Rewrite } from '../imported-name';
import { isMisspellingFor, likelyNames } from '../likeness';
import { boundUses, isNamed, type ImportSite } from '../sites';
import { chainAfter, isUsedAsFunction, membersAfter } from '../uses';
import { hasExport, type Exports } from './modules';
import { addBelowImports, clauseText, moveOut, semicolon } from './writing';

/** The forms of import that fit what a module really exports, when the written one does not: default, named or whole. */
export async function formsOf(site: FailedImport, offered: Exports | undefined, message: string): Promise<ImportFix[]> {
  const { file, statement, item, home } = site;
  if (!statement.clause) return [];
  if (!offered) {
    const isOpaque = home
      ? home.path.endsWith('.json') && statement.kind !== 'require'
      : message.includes('is a CommonJS module');
    return isOpaque && isNamed(item) ? [fromDefault(site, 'its names are on its default export')] : [];
  }
  const uses = await boundUses(site);
  const isCalled = uses.some((use) => isUsedAsFunction(file, use) && chainAfter(file, use).length === 0);
  const usage = { site, offered, isCalled, members: membersAfter(file, uses) };
  return isNamed(item) ? formsForName(usage, message) : formsForWhole(usage);
}

/** How an import is used, and what its module offers. */
interface ImportUse {
  readonly site: ImportSite;
  readonly offered: Exports;
  readonly isCalled: boolean;
  readonly members: readonly string[];
}

const isFileName = (name: string, { file }: Exports): boolean =>
  isMisspellingFor(name, path.posix.parse(file.path).name);

const asNamed = ({ offered }: ImportUse, name: string, sure: boolean): ImportFix => ({
  label: `Import \`${name}\` by name`,
  reason: `\`${name}\` is a named export, so it goes in braces`,
  sure,
  rewrite: async (other) => ((await suitsWhole(other, offered)) ? [] : rebind(other, name)),
});

const asWhole = (label: string, reason: string, imported: '*' | 'default'): ImportFix => ({
  label,
  reason,
  sure: true,
  rewrite: (other) => rebind(other, imported),
});

function asDefault({ site, offered: { isModule } }: ImportUse): ImportFix {
  const reason = `\`${site.item.local}\` is ${isModule ? 'its default export' : '`module.exports` itself'}, so it is imported whole`;
  return asWhole('Import the default export', reason, site.statement.kind === 'require' && !isModule ? '*' : 'default');
}

function formsForName(usage: ImportUse, message: string): ImportFix[] {
  const { site, offered, members } = usage;
  const { imported } = site.item;
  const { main } = offered;
  if (hasExport(offered, imported))
    return message.includes('is a CommonJS module')
      ? [fromDefault(site, 'Node cannot see the names of this CommonJS module')]
      : [];
  if (!main && members.length > 0 && members.every((member) => hasExport(offered, member)))
    return [asWhole('Import the whole module', 'the whole module is wanted', '*')];
  if (main?.keys.includes(imported))
    return offered.isModule || message.includes('CommonJS')
      ? [fromDefault(site, 'it is a key of the default export', !offered.isModule)]
      : [];
  return main && (main.name === imported || (main.name === undefined && isFileName(imported, offered)))
    ? [asDefault(usage)]
    : [];
}

function formsForWhole(usage: ImportUse): ImportFix[] {
  const { site, offered, isCalled, members } = usage;
  const { imported, local } = site.item;
  const { main, isModule } = offered;
  const isNamespace = !main || (imported === '*' && (isModule || site.statement.kind !== 'require'));
  if (!isNamespace) return [];
  const lacksDefault = imported === 'default' && isModule;
  const lacksMember = members.some((member) => !hasExport(offered, member) && member !== 'default');
  if (!lacksDefault && !isCalled && !lacksMember) return [];
  if (hasExport(offered, local)) return [asNamed(usage, local, true)];
  if (fitsMain(usage)) return [asDefault(usage)];
  if (lacksDefault && members.length > 0 && !isCalled && !lacksMember)
    return [asWhole(`Import \`* as ${local}\``, `its named exports are wanted, as \`* as ${local}\``, '*')];
  return lacksDefault || isCalled ? fittingNames(usage) : [];
}

function fitsMain({ site, offered: { main }, isCalled, members }: ImportUse): boolean {
  if (!main) return false;
  return isCalled
    ? main.isCallable
    : main.name === site.item.local || members.every((member) => main.keys.includes(member));
}

function fittingNames(usage: ImportUse): ImportFix[] {
  const { site, offered, isCalled } = usage;
  const { local } = site.item;
  const fitting = offered.names.filter(({ callable }) => !isCalled || callable !== false);
  const near = likelyNames(site.file, local, fitting);
  // The name that a default import is given is free, so a module's only export is what it meant.
  const isOnly = offered.names.length === 1 && offered.complete && (near.length > 0 || isFileName(local, offered));
  return (near.length > 0 ? near : fitting).map((other) =>
    asNamed(usage, other.name, isOnly || ('sure' in other && other.sure)),
  );
}

/** Whether a file rightly takes the whole of a CommonJS module, or its namespace. */
async function suitsWhole(site: ImportSite, offered: Exports): Promise<boolean> {
  const { file, item } = site;
  const uses = await boundUses(site);
  const isValid = item.imported === '*' || !offered.isModule;
  return isValid && uses.length > 0 && uses.every((use) => hasExport(offered, chainAfter(file, use)[0] ?? ''));
}

/** Imports something else under the same local name. */
function rebind(site: ImportSite, imported: string): Replacement[] {
  const { kind, names, clause, source } = site.statement;
  const changed = { ...site.item, imported };
  const all = names.map((other) => (other === site.item ? changed : other));
  if (!clause) return [];
  const needsOwnStatement = all.length > 1 && all.some((other) => other.imported === '*');
  return needsOwnStatement ? moveOut(site, changed, source.text) : [replace(clause, clauseText(kind, all))];
}

/** `import data from …; const { name } = data;`, for every name of the statement that is no export of its own. */
function fromDefault(failing: ImportSite, why: string, isOpaque = true): ImportFix {
  const rewrite: Rewrite = async (site) => {
    const { file, statement, item } = site;
    const named = statement.names.filter((other) => (isOpaque ? other.imported !== 'default' : other === item));
    const stem = path.posix
      .parse(statement.source.text)
      .name.replace(/[^\w$]+(.?)/g, (_, next: string) => next.toUpperCase());
    const taken = new Set((await occurrencesOf(file)).map(({ name }) => name));
    const given = statement.names.find(({ imported }) => imported === 'default')?.local;
    const local =
      given ?? [stem, `${stem}Module`, 'imported'].find((name) => !taken.has(name) && /^(?!package$)[a-z]/i.test(name));
    if (!statement.clause || statement.kind !== 'import' || local === undefined) return [];
    const kept = statement.names.filter((other) => !named.includes(other) && other.imported !== 'default');
    const line = `const ${clauseText('require', named)} = ${local}${semicolon(file)}`;
    const below = addBelowImports(file, line, (await boundUses(site))[0]?.start);
    return [replace(statement.clause, clauseText('import', [{ imported: 'default', local }, ...kept])), below];
  };
  const reason = `${why}, so \`${failing.item.local}\` is taken from that`;
  return { label: 'Take it from the default export', reason, sure: true, rewrite };
}
