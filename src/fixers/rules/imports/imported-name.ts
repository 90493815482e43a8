import type { SourceFile } from '../../../context/code/codebase';
import { functionTypes } from '../../../languages';
import type { ImportedName } from '../../../languages/imports';
import { descendantsOf } from '../../../languages/nodes';
import { filterAsync, flatMapAsync } from '../../../system/lists';
import { callsNamed, fits, readSignature } from '../code/calls';
import { classOfMethod, definedName, functionAround, lastName } from '../code/syntax';
import { edit, replace } from '../edits';
import type { Option } from '../options';
import { correctDefinition } from '../project-names';
import type { FileEdit, Replacement, RuleFix, RuleInput } from '../rule';
import { renameOccurrences } from '../scopes/occurrences';
import { scopeOf } from '../scopes/scopes';
import type { KnownName } from '../spelling/closest';
import { findMisspelling } from '../spelling/misspelling';
import { likelyNames, type LikelyName } from './likeness';
import { specifierText } from './script/writing';
import { boundUses, isNamed, sitesIn, withFilesMentioning, type ImportSite } from './sites';

/** An imported name that its module does not offer as it is asked for. */
export interface FailedImport extends ImportSite {
  readonly input: RuleInput;
  /** The module's file in the project. */
  readonly home: SourceFile | undefined;
  /** Tells apart the modules that have no such file. By default their names do. */
  readonly keyOf?: (site: ImportSite) => string;
}

export type Rewrite = (site: ImportSite) => Promise<Replacement[]> | Replacement[];

/** A way to fix one import, which serves for the same import in every file. */
export interface ImportFix extends Omit<Option, 'edits'> {
  readonly rewrite: Rewrite;
}

export function optionFor(failed: FailedImport, { rewrite, ...option }: ImportFix): Option {
  return { ...option, edits: () => rewriteAll(failed, rewrite) };
}

/** Fixes the failed import, and every other of the same name from the same module. */
export async function rewriteAll(failed: FailedImport, rewrite: Rewrite): Promise<FileEdit[]> {
  const { input, home, keyOf = ({ statement }) => statement.source.text } = failed;
  const nameOf = (item: ImportedName): string => (isNamed(item) ? item.imported : item.local);
  const name = nameOf(failed.item);
  const isSame = async (site: ImportSite): Promise<boolean> => {
    const { file, statement, item } = site;
    if (item.imported !== failed.item.imported || nameOf(item) !== name) return false;
    if ((statement.kind === 'require') !== (failed.statement.kind === 'require')) return false;
    return home ? (await input.codebase.load(file, statement.source.text)) === home : keyOf(site) === keyOf(failed);
  };
  const sites = (await withFilesMentioning(input.codebase, failed.file, name)).flatMap((file) => sitesIn(file));
  return flatMapAsync(await filterAsync(sites, isSame), async (site) => [edit(site.file, ...(await rewrite(site)))]);
}

export function comesFrom(where: string, rewrite: Rewrite, sure = true): ImportFix {
  return { label: `Import it from ${where}`, reason: `it comes from ${where}`, sure, rewrite };
}

/** Where the right name is in use for something else, or the old one is passed on, the file keeps its own as an alias. */
export function renameTo(meant: string): Rewrite {
  return async (site) => {
    const { file, statement, item } = site;
    const uses = await boundUses(site);
    const isPassedOn = file.path.endsWith('__init__.py') && new RegExp(`['"]${item.imported}['"]`).test(file.text);
    const keeps = item.alias !== undefined || isPassedOn || uses.some(({ scope }) => scopeOf(meant, scope));
    // Python writes an alias as an ES module does.
    const text = specifierText(statement.kind, { ...item, imported: meant, local: keeps ? item.local : meant });
    return [replace(item, text), ...(keeps ? [] : renameOccurrences(uses, meant, true))];
  };
}

/** The options of using each likely name instead. It is one fix where the typo is in the module's definition. */
export async function renamings(
  failed: FailedImport,
  likely: readonly LikelyName[],
  isFitting: (meant: string) => boolean = () => true,
): Promise<Option[] | RuleFix> {
  const { input, file, statement, home } = failed;
  const written = failed.item.imported;
  const options: Option[] = [];
  for (const { name: meant, sure } of likely) {
    const isReversed = sure && home && findMisspelling(written, meant, new Set())?.kind === 'reversed';
    const corrected = isReversed && (await correctDefinition(input.codebase, file, meant, written));
    if (corrected) return corrected;
    // Importing both says that the author took them for two things.
    const hasBoth = file.imports.some((other) => other.imported === meant && other.module === statement.source.text);
    options.push({
      label: `Use \`${meant}\``,
      reason: `the name is \`${meant}\``,
      sure: sure && !hasBoth && isFitting(meant),
      renames: { written, meant },
      edits: () => rewriteAll(failed, renameTo(meant)),
    });
  }
  return options;
}

/** The exports that the name may stand for, given the arguments with which the file calls it. */
export async function likelyExports(failed: FailedImport, members: readonly KnownName[]): Promise<LikelyName[]> {
  const { input, file, home, item } = failed;
  const [user, module] = [await input.flow.trees.of(file), home && (await input.flow.trees.of(home))];
  const calls = user ? callsNamed(user, item.imported) : [];
  if (!module || calls.length === 0) return likelyNames(file, item.imported, members);
  const functions = descendantsOf(module.root, ...functionTypes).filter(
    (node) =>
      node.isNamed && !functionAround(node) && !classOfMethod(node) && node.parent?.type !== 'decorated_definition',
  );
  const signatures = new Map(functions.map((node) => [definedName(node), readSignature(node)]));
  const weighed = members.map((member) => {
    const signature = signatures.get(member.name);
    if (!signature) return member;
    const parameters = signature.parameters.map((parameter) => parameter.name);
    return { ...member, parameters, fits: calls.every((call) => fits(signature, call)) };
  });
  return likelyNames(file, item.imported, weighed, calls[0]?.positional.map(lastName));
}
