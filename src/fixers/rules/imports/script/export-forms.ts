import path from 'node:path';
import type { SourceFile } from '../../../../context/code/codebase';
import type { Replacement } from '../../rule';
import { occurrencesOf } from '../../scopes/occurrences';
import { insertBelow, replace } from '../answers';
import { isMisspellingFor, nearNames } from '../likeness';
import { boundUses, chainAfter, isUsedAsFunction, membersAfter } from '../uses';
import { hasExport, type Exports } from './modules';
import type { Binding, ScriptImport } from './statements';
import { addBelowImports, clauseText, ending, moveOut, statementText } from './writing';

/** One imported name. */
export interface Site {
  readonly file: SourceFile;
  readonly statement: ScriptImport;
  readonly binding: Binding;
}

export type Repair = (site: Site) => Promise<Replacement[]>;

interface Form {
  readonly label: string;
  readonly reason: string;
  readonly sure: boolean;
  readonly repair: Repair;
}

/** The forms of import that fit what a module really exports, when the written one does not: default, named or whole. */
export async function formsOf(
  site: Site,
  home: SourceFile | undefined,
  offered: Exports | undefined,
  message: string,
): Promise<Form[]> {
  const { file, statement, binding } = site;
  const isNamed = binding.imported !== 'default' && binding.imported !== '*';
  if (!statement.clause) return [];
  if (!offered) {
    const isOpaque = home
      ? home.path.endsWith('.json') && statement.kind !== 'require'
      : message.includes('is a CommonJS module');
    return isOpaque && isNamed ? [fromDefault(site, 'its names are on its default export')] : [];
  }
  const uses = await boundUses(file, statement, binding.local);
  const isCalled = uses.some((use) => isUsedAsFunction(file, use) && chainAfter(file, use).length === 0);
  const usage = {
    site,
    offered,
    isCalled,
    members: membersAfter(file, uses),
    stem: path.posix.parse(home?.path ?? '').name,
  };
  return isNamed ? formsForName(usage, message) : formsForWhole(usage);
}

/** How an import is used, and what its module, of the file name `stem`, offers. */
interface Usage {
  readonly site: Site;
  readonly offered: Exports;
  readonly stem: string;
  readonly isCalled: boolean;
  readonly members: readonly string[];
}

const asNamed = ({ offered }: Usage, name: string, sure: boolean): Form => ({
  label: `Import \`${name}\` by name`,
  reason: `\`${name}\` is a named export, so it goes in braces`,
  sure,
  repair: async (other) => ((await suitsWhole(other, offered)) ? [] : rebind(other, name)),
});

const asWhole = (label: string, reason: string, imported: '*' | 'default'): Form => ({
  label,
  reason,
  sure: true,
  repair: (other) => Promise.resolve(rebind(other, imported)),
});

function asDefault({ site, offered: { isModule } }: Usage): Form {
  const reason = `\`${site.binding.local}\` is ${isModule ? 'its default export' : '`module.exports` itself'}, so it is imported whole`;
  return asWhole('Import the default export', reason, site.statement.kind === 'require' && !isModule ? '*' : 'default');
}

function formsForName(usage: Usage, message: string): Form[] {
  const { site, offered, stem, members } = usage;
  const { imported } = site.binding;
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
  return main && (main.name === imported || (main.name === undefined && isMisspellingFor(imported, stem)))
    ? [asDefault(usage)]
    : [];
}

function formsForWhole(usage: Usage): Form[] {
  const { site, offered, isCalled, members } = usage;
  const { imported, local } = site.binding;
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

function fitsMain({ site, offered: { main }, isCalled, members }: Usage): boolean | undefined {
  if (!main) return false;
  return isCalled
    ? main.isCallable
    : main.name === site.binding.local || members.every((member) => main.keys.includes(member));
}

function fittingNames(usage: Usage): Form[] {
  const { site, offered, stem, isCalled } = usage;
  const { local } = site.binding;
  const fitting = offered.names.filter(({ callable }) => !isCalled || callable !== false);
  const near = nearNames(site.file, local, fitting);
  // The name that a default import is given is free, so a module's only export is what it meant.
  const isOnly = offered.names.length === 1 && offered.complete && (near.length > 0 || isMisspellingFor(local, stem));
  return (near.length > 0 ? near : fitting).map((other) =>
    asNamed(usage, other.name, isOnly || ('sure' in other && other.sure)),
  );
}

/** Whether a file rightly takes the whole of a CommonJS module, or its namespace. */
async function suitsWhole({ file, statement, binding }: Site, offered: Exports): Promise<boolean> {
  const uses = await boundUses(file, statement, binding.local);
  const isValid = binding.imported === '*' || !offered.isModule;
  return isValid && uses.length > 0 && uses.every((use) => hasExport(offered, chainAfter(file, use)[0] ?? ''));
}

/** Imports something else under the same local name. */
function rebind({ file, statement, binding }: Site, imported: string): Replacement[] {
  const { kind, bindings, clause, source } = statement;
  const changed = { ...binding, imported };
  if (!clause) return [];
  const needsOwnStatement =
    bindings.length > 1 && (imported === '*' || bindings.some((other) => other !== binding && other.imported === '*'));
  if (needsOwnStatement) return moveOut(file, statement, [binding], statementText(file, kind, [changed], source.text));
  return [
    replace(
      clause,
      clauseText(
        kind,
        bindings.map((other) => (other === binding ? changed : other)),
      ),
    ),
  ];
}

/** `import data from …; const { name } = data;`, for every name of the statement that is no export of its own. */
function fromDefault(failing: Site, why: string, isOpaque = true): Form {
  const repair: Repair = async ({ file, statement, binding }) => {
    const named = statement.bindings.filter((other) => (isOpaque ? other.imported !== 'default' : other === binding));
    const stem = path.posix
      .parse(statement.source.text)
      .name.replace(/[^\w$]+(.?)/g, (_, next: string) => next.toUpperCase());
    const taken = new Set((await occurrencesOf(file)).map(({ name }) => name));
    const given = statement.bindings.find(({ imported }) => imported === 'default')?.local;
    const local =
      given ?? [stem, `${stem}Module`, 'imported'].find((name) => !taken.has(name) && /^(?!package$)[a-z]/i.test(name));
    if (!statement.clause || statement.kind !== 'import' || local === undefined) return [];
    const kept = statement.bindings.filter((other) => !named.includes(other) && other.imported !== 'default');
    const line = `const ${clauseText('require', named)} = ${local}${ending(file)}`;
    const firstUse = (await boundUses(file, statement, binding.local))[0]?.start;
    const below = statement.isTopLevel
      ? await addBelowImports(file, line, firstUse)
      : insertBelow(file.text, statement.end, line);
    return [replace(statement.clause, clauseText('import', [{ imported: 'default', local }, ...kept])), below];
  };
  return {
    label: 'Take it from the default export',
    reason: `${why}, so \`${failing.binding.local}\` is taken from that`,
    sure: true,
    repair,
  };
}
