import type { Codebase } from '../../../context/code/codebase';
import { declaredPythonPackages, normalisePackage } from '../../../languages/python/manifests';
import { distributions } from './known-packages';

/** The file that lists a top-level module's package as a dependency. */
export async function manifestListing({ project }: Codebase, module: string): Promise<string | undefined> {
  const declared = await declaredPythonPackages(project);
  const name = normalisePackage(distributions.get(module) ?? module);
  return [name, `python-${name}`, `py${name}`, `${name}-binary`].map((key) => declared.get(key)).find(Boolean);
}
