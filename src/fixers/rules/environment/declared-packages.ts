import path from 'node:path';
import type { Codebase } from '../../../context/code/codebase';
import { readProjectFile } from '../../../files/read';
import { parsePackageJson } from '../../../languages/javascript/package-json';
import { declaredPythonPackages, normalisePackage } from '../../../languages/python/manifests';
import { distributions } from './known-packages';

/** The file that lists a top-level module's package as a dependency. */
export async function manifestListing({ project }: Codebase, module: string): Promise<string | undefined> {
  const declared = await declaredPythonPackages(project);
  const name = normalisePackage(distributions.get(module) ?? module);
  return [name, `python-${name}`, `py${name}`, `${name}-binary`].map((key) => declared.get(key)).find(Boolean);
}

/** Each dependency, with the nearest package.json that lists it. */
export async function declaredNodePackages(
  codebase: Codebase,
  folders: readonly string[],
): Promise<Map<string, string>> {
  const declared = new Map<string, string>();
  for (const file of folders.map((folder) => path.posix.join(folder, 'package.json')).reverse()) {
    const { allDependencies } = parsePackageJson(await readProjectFile(codebase.project, file));
    for (const name of allDependencies) declared.set(name, file);
  }
  return declared;
}
