import path from 'node:path';
import type { Codebase } from '../../../../context/code/codebase';
import { isBelow } from '../../../../system/project';
import { homeMadeNames } from '../../environment/check';
import { distributions, isKnownPythonPackage, popularPythonPackages } from '../../environment/known-packages';
import { manifestListing } from '../../environment/python-manifests';
import { standardModules } from '../../known/python';
import { isSideFile } from '../answers';
import { isMisspellingFor, isTypoFor } from '../likeness';
import { isPersonalModule, type ImportTarget } from '../target';
import { listedModules, movedModules, standardModuleHas } from './known-imports';
import { namesWanted, type Mention } from './mentions';
import { importableDefinitions, modulesNamed, provides, providesButForMisspellings } from './project-modules';
import { pythonFiles, stemOf } from './search-path';
import { splitModule } from './statements';

/** What a module that was not found may stand for: one of its name, then one like it, then one with its contents. */
export async function targetsOf(
  codebase: Codebase,
  mention: Mention,
  missing: string,
  isRelative: boolean,
): Promise<ImportTarget[]> {
  const { file, module } = mention;
  const wanted = await namesWanted(mention);
  const { last } = splitModule(module);
  const [top = ''] = module.split('.');
  if (last === '' && isRelative) {
    const folder = path.posix.join(file.path, ...[...module].map(() => '..'));
    return [{ path: path.posix.join(folder, '__init__.py'), sure: true }];
  }
  // A package that is merely not installed must not be swapped for something like it.
  const isOwn = (await codebase.resolve(file, top)).length > 0 && missing !== top;
  if (top !== '' && !isOwn && (await manifestListing(codebase, top))) return [];
  const outside = outsideTargets(module, missing, wanted);
  const isThirdParty = isKnownPythonPackage(top) && !isOwn;
  if (standardModules.has(top) && !isOwn) return outside;

  const sought = { codebase, file, module, top, last, wanted };
  const beside = !isThirdParty || wanted.length > 0 ? await targetBeside(sought, isRelative) : undefined;
  if (beside) return [beside];
  return isThirdParty ? [] : projectTargets(sought, outside, top === '' || missing !== top || homeMadeNames.has(top));
}

/** A module that was not found, with the first and last parts of its name, and the names that are taken from it. */
interface Sought extends Pick<Mention, 'file' | 'module'> {
  readonly codebase: Codebase;
  readonly top: string;
  readonly last: string;
  readonly wanted: readonly string[];
}

async function providing(
  { codebase, wanted }: Sought,
  paths: readonly string[],
  sure: boolean,
): Promise<ImportTarget[]> {
  const kept: ImportTarget[] = [];
  for (const other of paths) if (await provides(codebase, other, wanted)) kept.push({ path: other, sure });
  return kept;
}

async function targetBeside(
  { codebase, file, module, wanted }: Sought,
  isRelative: boolean,
): Promise<ImportTarget | undefined> {
  const [beside] = await codebase.resolve(file, module);
  if (beside === undefined || beside === file.path) return undefined;
  const isNear = isBelow(path.posix.join(stemOf(beside), ...module.split('.').map(() => '..')), file.path);
  return isRelative || (isNear && (await provides(codebase, beside, wanted)))
    ? { path: beside, sure: true }
    : undefined;
}

/** `isInner`: it cannot be a package that is merely not installed. */
async function projectTargets(sought: Sought, outside: ImportTarget[], isInner: boolean): Promise<ImportTarget[]> {
  const { codebase, file, module, top, last, wanted } = sought;
  const named = await modulesNamed(codebase, file, (name) => name === last);
  const ending = `/${module.replace(/^\.+/, '').replaceAll('.', '/')}`;
  const alike = await modulesNamed(codebase, file, (name) => name !== last && isMisspellingFor(last, name));
  // A relative import with the wrong count of dots means a module of a package around it.
  const around = named.filter((other) => top === '' && isBelow(stemOf(other).slice(0, -ending.length), file.path));
  for (const paths of [
    around.filter((other) => `/${stemOf(other)}`.endsWith(ending)),
    named.filter((other) => `/${stemOf(other)}`.endsWith(ending)),
    named,
    alike,
  ]) {
    const found = await providing(sought, paths, wanted.length > 0 || paths !== alike || outside.length === 0);
    if (found.length > 0) return found;
  }
  if (outside.length > 0) return outside;
  const packages = await folderTargets(codebase, last, wanted);
  if (packages.length > 0) return packages;
  const renamed = await renamedTargets(sought, isInner);
  // The names that it lacks may be a second misspelling.
  if (renamed.length > 0) return renamed;
  const targets: ImportTarget[] = [];
  for (const other of [...named, ...alike]) {
    const isSameName = named.includes(other) || isTypoFor(last, path.posix.basename(stemOf(other)));
    targets.push({
      path: other,
      sure: isSameName && (isInner || (await providesButForMisspellings(codebase, other, wanted))),
    });
  }
  return targets;
}

/** Modules of any name that define what is wanted. */
async function renamedTargets(sought: Sought, isInner: boolean): Promise<ImportTarget[]> {
  const { codebase, file, top, last, wanted } = sought;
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
  const known = [...standardModules, ...listedModules(), ...popularPythonPackages, ...distributions.keys()];
  const { parent, last } = splitModule(missing);
  const fits = (other: string): boolean => {
    const split = splitModule(other);
    if (other === missing || split.parent !== parent) return false;
    return (
      isTypoFor(last, split.last) ||
      (isMisspellingFor(last, split.last) && wanted.length > 0 && standardModuleHas(other, wanted) === true)
    );
  };
  const moved = movedModules.get(missing);
  return (moved === undefined ? known.filter(fits) : [moved])
    .map((other) => other + module.slice(missing.length))
    .filter(
      (other) =>
        standardModuleHas(
          other,
          wanted.filter((name) => name !== '*'),
        ) !== false,
    )
    .map((other) => ({ module: other, sure: true }));
}
