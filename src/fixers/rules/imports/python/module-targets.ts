import path from 'node:path';
import type { Codebase } from '../../../../context/code/codebase';
import { isBelow } from '../../../../system/project';
import { homeMadeNames } from '../../environment/check';
import { distributions, isKnownPythonPackage, popularPythonPackages } from '../../environment/known-packages';
import { manifestListing } from '../../environment/python-manifests';
import { standardModules } from '../../known/python';
import { isSideFile } from '../answers';
import { isSlipFor, isTypoFor } from '../likeness';
import { isPersonalModule, type ImportTarget } from '../target';
import { listedModules, movedModules, standardModuleHas } from './known-imports';
import { namesWanted, type Mention } from './mentions';
import { importableDefinitions, modulesNamed, provides, providesButForSlips } from './project-modules';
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

  const providing = async (paths: readonly string[], sure: boolean): Promise<ImportTarget[]> => {
    const kept: ImportTarget[] = [];
    for (const other of paths) if (await provides(codebase, other, wanted)) kept.push({ path: other, sure });
    return kept;
  };
  const [beside] = await codebase.resolve(file, module);
  const isNear =
    isRelative || isBelow(path.posix.join(stemOf(beside ?? ''), ...module.split('.').map(() => '..')), file.path);
  if (beside !== undefined && isNear && beside !== file.path && (!isThirdParty || wanted.length > 0)) {
    const found = await providing([beside], true);
    if (found.length > 0 || isRelative) return [{ path: beside, sure: true }];
  }
  if (isThirdParty) return [];
  const named = await modulesNamed(codebase, file, (name) => name === last);
  const ending = `/${module.replace(/^\.+/, '').replaceAll('.', '/')}`;
  const alike = await modulesNamed(codebase, file, (name) => name !== last && isSlipFor(last, name));
  // A relative import with the wrong count of dots means a module of a package around it.
  const around = named.filter((other) => top === '' && isBelow(stemOf(other).slice(0, -ending.length), file.path));
  for (const paths of [
    around.filter((other) => `/${stemOf(other)}`.endsWith(ending)),
    named.filter((other) => `/${stemOf(other)}`.endsWith(ending)),
    named,
    alike,
  ]) {
    const found = await providing(paths, wanted.length > 0 || paths !== alike || outside.length === 0);
    if (found.length > 0) return found;
  }
  if (outside.length > 0) return outside;
  const packages = await folderTargets(codebase, last, wanted);
  if (packages.length > 0) return packages;
  const [first] = wanted.filter((name) => name !== '*');
  const homes =
    first === undefined ? [] : (await importableDefinitions(codebase, file, first)).map((found) => found.file.path);
  // `from slugger import slugger` is how packages look, and one plain word such as `get` proves little.
  const isInner = top === '' || missing !== top || homeMadeNames.has(top);
  const isTelling = wanted.length > 1 || /_|^[A-Z]/.test(first ?? '');
  const isSure = isInner || (isTelling && !wanted.some((name) => isSlipFor(name, top)));
  const isPersonal = await isPersonalModule(codebase, path.posix.join(homes[0] ?? file.path, '..', `${last}.py`));
  const renamed = await providing(homes, isSure && !isPersonal);
  // The names that it lacks may be a second slip.
  if (renamed.length > 0) return renamed;
  const targets: ImportTarget[] = [];
  for (const other of [...named, ...alike]) {
    const isSameName = named.includes(other) || isTypoFor(last, path.posix.basename(stemOf(other)));
    targets.push({
      path: other,
      sure: isSameName && (isInner || (await providesButForSlips(codebase, other, wanted))),
    });
  }
  return targets;
}

/** Packages with no `__init__.py`, whose modules are the wanted names. */
async function folderTargets(codebase: Codebase, last: string, wanted: readonly string[]): Promise<ImportTarget[]> {
  const files = (await pythonFiles(codebase)).filter((file) => !isSideFile(file));
  const stems = new Set(files.map(stemOf));
  return [...new Set(files.map((file) => path.posix.dirname(file)))]
    .filter((folder) => isSlipFor(last, path.posix.basename(folder)))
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
      (isSlipFor(last, split.last) && wanted.length > 0 && standardModuleHas(other, wanted) === true)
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
