import type { Project } from '../../system/project';
import { withSyntaxTree, type SyntaxNode } from '../syntax';
import { listFiles } from '../../files/listing';
import { readProjectFile } from '../../files/read';
import { descendantsOf, field } from '../nodes';
import { asTable, asTexts, parseManifest, type Table } from '../manifest';

const manifestName =
  /(?:^|\/)(?:requirements[^/]*\.(?:txt|in)|requirements\/[^/]+\.txt|pyproject\.toml|Pipfile|setup\.(?:py|cfg))$/;
const mostManifests = 40;

/** The form in which the names of packages are compared. */
export const normalisePackage = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

/** Each dependency's normalised name, with the file that lists it. All of the project's manifests, unless some are given. */
export async function declaredPythonPackages(project: Project, only?: readonly string[]): Promise<Map<string, string>> {
  const files = only ?? (await listFiles(project)).files.filter((name) => manifestName.test(name));
  const declared = new Map<string, string>();
  for (const file of files.slice(0, mostManifests)) {
    for (const requirement of await requirementsIn(file, (await readProjectFile(project, file)) ?? '')) {
      const name = normalisePackage(/^\s*(\w[\w.-]*)/.exec(requirement)?.[1] ?? '');
      if (name !== '' && !declared.has(name)) declared.set(name, file);
    }
  }
  return declared;
}

/** A tool's settings in the text of a pyproject.toml, if it has any. */
export function toolSettings(text: string | undefined, tool: string): Table | undefined {
  const settings = asTable(parseManifest('toml', text).tool)[tool];
  return settings === undefined ? undefined : asTable(settings);
}

async function requirementsIn(file: string, text: string): Promise<string[]> {
  if (file.endsWith('.py')) return (await withSyntaxTree(file, text, setupRequirements)) ?? [];
  return /(?:\.toml|Pipfile)$/.test(file) ? tomlRequirements(parseManifest('toml', text), false) : text.split('\n');
}

function setupRequirements(root: SyntaxNode): string[] {
  return descendantsOf(root, 'keyword_argument', 'assignment')
    .filter((node) => (field(node, 'name') ?? field(node, 'left'))?.text === 'install_requires')
    .flatMap((node) => descendantsOf(node, 'string_content').map(({ text }) => text));
}

function tomlRequirements(value: unknown, isListed: boolean): string[] {
  if (Array.isArray(value)) return isListed ? asTexts(value) : [];
  return Object.entries(asTable(value)).flatMap(([key, inner]) =>
    isListed && !Array.isArray(inner)
      ? [key]
      : tomlRequirements(inner, isListed || /dependenc|^(?:dev-)?packages$/.test(key)),
  );
}
