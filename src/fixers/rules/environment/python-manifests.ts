import { parse as parseToml } from 'smol-toml';
import type { Codebase } from '../../../context/code/codebase';
import { listFiles } from '../../../context/files/listing';
import { readProjectFile } from '../../../context/files/read';
import { distributions } from './known-packages';

const manifestName =
  /(?:^|\/)(?:requirements[^/]*\.(?:txt|in)|requirements\/[^/]+\.txt|pyproject\.toml|Pipfile|setup\.(?:py|cfg))$/;

const normalise = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

/** The file that lists a top-level module's package as a dependency. */
export async function manifestListing(codebase: Codebase, module: string): Promise<string | undefined> {
  const declared = await declaredPackages(codebase);
  const name = normalise(distributions.get(module) ?? module);
  return [name, `python-${name}`, `py${name}`, `${name}-binary`].map((key) => declared.get(key)).find(Boolean);
}

/** Each dependency's normalised name, with the file that lists it. */
export async function declaredPackages(codebase: Codebase): Promise<Map<string, string>> {
  const { files } = await listFiles(codebase.project);
  const declared = new Map<string, string>();
  for (const file of files.filter((name) => manifestName.test(name)).slice(0, 40)) {
    const text = (await readProjectFile(codebase.project, file)) ?? '';
    const isToml = /(?:\.toml|Pipfile)$/.test(file);
    const listed = /install_requires\s*=\s*\[([^\]]*)/.exec(text)?.[1]?.split(/['"]/) ?? [];
    for (const requirement of isToml ? tomlRequirements(text) : file.endsWith('.py') ? listed : text.split('\n')) {
      const name = normalise(/^\s*(\w[\w.-]*)/.exec(requirement)?.[1] ?? '');
      if (name !== '' && !declared.has(name)) declared.set(name, file);
    }
  }
  return declared;
}

function tomlRequirements(text: string): string[] {
  const collect = (value: unknown, isListed: boolean): string[] => {
    if (Array.isArray(value)) return isListed ? value.filter((item) => typeof item === 'string') : [];
    if (typeof value !== 'object' || value === null) return [];
    return Object.entries(value).flatMap(([key, inner]) =>
      isListed && !Array.isArray(inner) ? [key] : collect(inner, isListed || /dependenc|^(?:dev-)?packages$/.test(key)),
    );
  };
  try {
    return collect(parseToml(text), false);
  } catch {
    return [];
  }
}
