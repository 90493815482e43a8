import path from 'node:path';
import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import type { ImportStatement } from '../../../../languages/imports';
import { filterAsync, flatMapAsync } from '../../../../system/lists';
import { isBelow } from '../../../../system/project';
import { manifestListing } from '../../environment/declared-packages';
import { homeMadeNames, knownPythonPackages } from '../../environment/known-packages';
import { standardModules } from '../../known/python';
import { isMisspellingFor, isTypoFor } from '../likeness';
import { isSideFile } from '../side-files';
import { namesWanted } from '../sites';
import { isPersonalModule, type ImportTarget } from '../target';
import { listedModules, movedModules, standardModuleHas } from './known-imports';
import { pathOfModule, rootOf, splitModule, stemOf } from './module-names';
import { importableDefinitions, modulesNamed, provides } from './project-modules';
import { pythonFiles } from './search-path';

/**
 * What a module that was not found may stand for: one of its name, then one like it, then one with its contents.
 * `missing` is the part that Python names. It names none for a relative import that leaves its package.
 */
export async function targetsOf(
  codebase: Codebase,
  file: SourceFile,
  statement: ImportStatement,
  missing = '',
): Promise<ImportTarget[]> {
  const module = statement.source.text;
  const wanted = await namesWanted(file, statement);
  const { last } = splitModule(module);
  const [top = ''] = module.split('.');
  if (last === '' && missing === '')
    return [{ path: path.posix.join(pathOfModule(file, module), '__init__.py'), sure: true }];
  // A package that is merely not installed must not be swapped for something like it.
  const isOwn = (await codebase.resolve(file, top)).length > 0 && missing !== top;
  if (top !== '' && !isOwn && (await manifestListing(codebase, top))) return [];
  const outside = outsideTargets(module, missing, wanted);
  const isThirdParty = knownPythonPackages.has(top) && !isOwn;
  if (standardModules.has(top) && !isOwn) return outside;

  const isInner = top === '' || missing !== top || homeMadeNames.has(top);
  const sought = { codebase, file, module, top, last, wanted, isInner };
  const beside = !isThirdParty || wanted.length > 0 ? await targetBeside(sought, missing === '') : undefined;
  if (beside) return [beside];
  return isThirdParty ? [] : projectTargets(sought, outside);
}

/** A module that was not found, with the first and last parts of its name, and the names that are taken from it. */
interface MissingModule {
  readonly codebase: Codebase;
  readonly file: SourceFile;
  readonly module: string;
  readonly top: string;
  readonly last: string;
  readonly wanted: readonly string[];
  /** It cannot be a package that is merely not installed. */
  readonly isInner: boolean;
}

async function providing(
  { codebase, wanted }: MissingModule,
  paths: readonly string[],
  sure: boolean,
): Promise<ImportTarget[]> {
  return (await filterAsync(paths, (other) => provides(codebase, other, wanted))).map((other) => ({
    path: other,
    sure,
  }));
}

async function targetBeside(
  { codebase, file, module, wanted }: MissingModule,
  isRelative: boolean,
): Promise<ImportTarget | undefined> {
  const [beside] = await codebase.resolve(file, module);
  if (beside === undefined || beside === file.path) return undefined;
  const isNear = isBelow(rootOf(beside, module), file.path);
  return isRelative || (isNear && (await provides(codebase, beside, wanted)))
    ? { path: beside, sure: true }
    : undefined;
}

async function projectTargets(sought: MissingModule, outside: ImportTarget[]): Promise<ImportTarget[]> {
  const { codebase, file, module, top, last, wanted, isInner } = sought;
  const named = await modulesNamed(codebase, file, (name) => name === last);
  const ending = `/${module.replace(/^\.+/, '').replaceAll('.', '/')}`;
  const sameEnding = named.filter((other) => `/${stemOf(other)}`.endsWith(ending));
  const alike = await modulesNamed(codebase, file, (name) => name !== last && isMisspellingFor(last, name));
  // A relative import with the wrong count of dots means a module of a package around it.
  const around = sameEnding.filter((other) => top === '' && isBelow(stemOf(other).slice(0, -ending.length), file.path));
  for (const paths of [around, sameEnding, named, alike]) {
    const found = await providing(sought, paths, wanted.length > 0 || paths !== alike || outside.length === 0);
    if (found.length > 0) return found;
  }
  if (outside.length > 0) return outside;
  const packages = await folderTargets(codebase, last, wanted);
  if (packages.length > 0) return packages;
  const renamed = await renamedTargets(sought);
  if (renamed.length > 0) return renamed;
  // The names that it lacks may be a second misspelling.
  return flatMapAsync([...named, ...alike], async (other) => {
    const isMeant = isInner || (wanted.length > 0 && (await provides(codebase, other, wanted, isTypoFor)));
    return [{ path: other, sure: isMeant && isTypoFor(last, path.posix.basename(stemOf(other))) }];
  });
}

/** Modules of any name that define what is wanted. */
async function renamedTargets(sought: MissingModule): Promise<ImportTarget[]> {
  const { codebase, file, top, last, wanted, isInner } = sought;
  const [first] = wanted.filter((name) => name !== '*');
  if (first === undefined) return [];
  const homes = (await importableDefinitions(codebase, file, first)).map((found) => found.file.path);
  // `from slugger import slugger` is how packages look, and one plain word such as `get` proves little.
  const isTelling = wanted.length > 1 || /_|^[A-Z]/.test(first);
  const isSure = isInner || (isTelling && !wanted.some((name) => isMisspellingFor(name, top)));
  const isPersonal = await isPersonalModule(codebase, path.posix.join(homes[0] ?? file.path, '..', `${last}.py`));
  return providing(sought, homes, isSure && !isPersonal);
}

/** Packages with no `__init__.py`, whose modules are the wanted names. */
async function folderTargets(codebase: Codebase, last: string, wanted: readonly string[]): Promise<ImportTarget[]> {
  const files = (await pythonFiles(codebase)).filter((file) => !isSideFile(file));
  const stems = new Set(files.map(stemOf));
  return [...new Set(files.map((file) => path.posix.dirname(file)))]
    .filter((folder) => isMisspellingFor(last, path.posix.basename(folder)))
    .filter((folder) => wanted.length > 0 && wanted.every((name) => stems.has(`${folder}/${name}`)))
    .map((folder) => ({ path: `${folder}/__init__.py`, sure: true }));
}

function outsideTargets(module: string, missing: string, wanted: readonly string[]): ImportTarget[] {
  if (module.startsWith('.') || standardModules.has(missing)) return [];
  const known = [...standardModules, ...listedModules(), ...knownPythonPackages];
  const { parent, last } = splitModule(missing);
  const fits = (other: string): boolean => {
    const split = splitModule(other);
    if (other === missing || split.parent !== parent) return false;
    return (
      isTypoFor(last, split.last) ||
      (isMisspellingFor(last, split.last) && wanted.length > 0 && standardModuleHas(other, wanted) === true)
    );
  };
  const names = wanted.filter((name) => name !== '*');
  const moved = movedModules.get(missing);
  return (moved === undefined ? known.filter(fits) : [moved])
    .map((other) => other + module.slice(missing.length))
    .filter((other) => standardModuleHas(other, names) !== false)
    .map((other) => ({ module: other, sure: true }));
}
