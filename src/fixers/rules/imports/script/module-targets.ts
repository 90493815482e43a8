import { builtinModules } from 'node:module';
import path from 'node:path';
import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { listFiles } from '../../../../files/listing';
import { foldersAbove } from '../../../../files/read';
import type { ImportStatement } from '../../../../languages/imports';
import { packageNameOf } from '../../../../languages/javascript/package-json';
import { filterAsync } from '../../../../system/lists';
import { declaredNodePackages } from '../../environment/declared-packages';
import { homeMadeNames, popularNodePackages } from '../../environment/known-packages';
import { isMisspellingFor, isTypoFor } from '../likeness';
import { mayImport } from '../side-files';
import { namesWanted } from '../sites';
import { isPersonalModule, type ImportTarget } from '../target';
import { builtInHas } from './known-imports';
import { exportsOf, hasExport, importedAs, isScript, isTypeScript } from './modules';

const stemOf = (file: string): string => file.replace(/(?:\/index)?(?:(?:\.d)?\.(?:[cm]?[jt]sx?|json))?$/, '');

/** What a module that was not found may stand for: the same path, then the same name, one like it, or one with its exports. */
export async function targetsOf(
  codebase: Codebase,
  file: SourceFile,
  statement: ImportStatement,
): Promise<ImportTarget[]> {
  const written = statement.source.text;
  const wanted = await namesWanted(file, statement);
  const isBare = !/^[./]/.test(written);
  if (isBare) {
    const declared = await declaredNodePackages(codebase, foldersAbove(file.path));
    const name = packageNameOf(written);
    // A package that is merely not installed must not be swapped for something like it.
    if (declared.has(name) || popularNodePackages.has(name)) return [];
    const outside = outsideTargets(written, [...declared.keys()], wanted);
    if (outside.length > 0 || written.startsWith('node:') || /^@\w/.test(written)) return outside;
  }
  const isData = written.endsWith('.json');
  const isKind = (other: string): boolean =>
    isData
      ? other.endsWith('.json')
      : isScript({ path: other }) && (isTypeScript(file) || !isTypeScript({ path: other }));
  const all = (await listFiles(codebase.project)).files.filter((other) => other !== file.path && isKind(other));
  const files = all.filter((other) => mayImport(file, other));
  const stem = stemOf(path.posix.join(path.posix.dirname(file.path), written));
  const { dir, base } = path.posix.parse(stem);
  const tail = `/${stemOf(written.replace(/^(?:[.@~]*\/)+/, ''))}`.toLowerCase();
  const nameOf = (other: string): string => path.posix.basename(stemOf(other));

  const [resolved] = await codebase.resolve(file, isBare ? `./${written}` : written);
  const samePath = resolved ? [resolved] : all.filter((other) => stemOf(other).toLowerCase() === stem.toLowerCase());
  if (samePath.length > 0 && !isBare) return samePath.map((other) => ({ path: other, sure: true }));
  const alike = files.filter((other) => isMisspellingFor(base, nameOf(other)));
  const beside = alike.filter((other) => path.posix.parse(stemOf(other)).dir === dir);
  const named = files.filter((other) => nameOf(other).toLowerCase() === base.toLowerCase());
  const sameEnding = named.filter((other) => `/${stemOf(other)}`.toLowerCase().endsWith(tail));
  for (const paths of [samePath, sameEnding, named, ...(isBare ? [] : [beside, alike])]) {
    // Data has no exports to tell it by, so only its own folder or a typo is evidence.
    const isSure = (other: string): boolean =>
      paths === alike
        ? !isData && wanted.some((name) => name !== 'default')
        : !isData || paths !== beside || isTypoFor(base, nameOf(other));
    const found = await providing(codebase, paths, isData ? [] : wanted);
    if (found.length > 0) return found.map((other) => ({ path: other, sure: isSure(other) }));
  }
  if (isData || (isBare && !homeMadeNames.has(packageNameOf(written)))) return [];
  const [first] = statement.names.map(({ imported, local }) =>
    imported === 'default' ? local : imported === '*' ? (wanted[0] ?? local) : imported,
  );
  const homes = (first === undefined ? [] : await codebase.defining(first, file.path)).map((found) => found.file.path);
  const defining = files.filter((other) => homes.includes(other));
  const renamed = await providing(codebase, defining, wanted, first);
  // The names that it lacks may be a second misspelling.
  const others = renamed.length > 0 ? renamed : [...new Set([...named, ...beside])];
  const isPersonal = await isPersonalModule(codebase, stem + path.posix.extname(file.path));
  return others.map((other) => ({
    path: other,
    sure: (renamed.length > 0 && !isPersonal) || named.includes(other) || isTypoFor(base, nameOf(other)),
  }));
}

/** Those of the files that export every wanted name, and `named` as one of them or as their main export. */
function providing(
  codebase: Codebase,
  paths: readonly string[],
  wanted: readonly string[],
  named?: string,
): Promise<string[]> {
  return filterAsync(paths.slice(0, 20), async (other) => {
    const offered = await exportsOf(codebase, await codebase.open(other));
    if (named !== undefined && importedAs(offered, named, 'import') === undefined) return false;
    return !offered || (!offered.complete && !offered.isModule) || wanted.every((name) => hasExport(offered, name));
  });
}

function outsideTargets(written: string, declared: readonly string[], wanted: readonly string[]): ImportTarget[] {
  const prefix = written.startsWith('node:') ? 'node:' : '';
  const name = written.slice(prefix.length);
  const isNear = (other: string): boolean =>
    isTypoFor(name, other) ||
    (isMisspellingFor(name, other) && wanted.length > 0 && builtInHas(other, wanted) === true);
  const builtIn = builtinModules.filter((other) => isNear(other) && builtInHas(other, wanted) !== false);
  const packages = prefix ? [] : declared.filter((other) => isTypoFor(name, other));
  return [...builtIn, ...packages].map((other) => ({ module: prefix + other, sure: true }));
}
