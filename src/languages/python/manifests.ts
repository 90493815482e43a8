import type { Project } from '../../system/project';
import { withSyntaxTree, type SyntaxNode } from '../syntax';
import { listFiles } from '../../files/listing';
import { readProjectFile } from '../../files/read';
import { descendantsOf, field } from '../nodes';
import { asTable, asText, asTexts, parseManifest, type Table } from '../manifest';

const manifestName =
  /(?:^|\/)(?:requirements[^/]*\.(?:txt|in)|requirements\/[^/]+\.txt|pyproject\.toml|Pipfile|setup\.(?:py|cfg))$/;
const mostManifests = 40;
const lockName = /(?:^|\/)(?:(?:poetry|uv|pdm|Pipfile)\.lock|pylock\.toml)$/;
export const versionFiles = [
  lockName,
  manifestName,
  /(?:^|\/)(?:constraints|requirements)[^/]*(?:\/[^/]+)?\.(?:txt|in)$/,
];

/** The form in which the names of packages are compared. */
export const normalisePackage = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

/** Each dependency's normalised name, with the file that lists it. All of the project's manifests, unless some are given. */
export async function declaredPythonPackages(project: Project, only?: readonly string[]): Promise<Map<string, string>> {
  const files = only ?? (await listFiles(project)).files.filter((name) => manifestName.test(name));
  const declared = new Map<string, string>();
  for (const file of files.slice(0, mostManifests)) {
    for (const requirement of await requirementsIn(file, (await readProjectFile(project, file)) ?? '')) {
      const { name } = readRequirement(requirement);
      if (name !== '' && !declared.has(name)) declared.set(name, file);
    }
  }
  return declared;
}

export async function pinnedPythonVersion(file: string, text: string, name: string): Promise<string | undefined> {
  // A setup.py may build its lists in any way.
  const strings = file.endsWith('.py') ? await withSyntaxTree(file, text, stringsIn) : undefined;
  const all = (strings ?? (await requirementsIn(file, text))).map(readRequirement);
  return all.find((each) => each.version && each.name === normalisePackage(name))?.version;
}

/** Such as `Flask[async] >=2.1`. Poetry writes `^2.1` too. */
function readRequirement(text: string): { name: string; version?: string } {
  const [, name = '', version] =
    /^\s*(\w[\w.-]*)(?:\s*\[[^\]]*\])?(?:[\s(]*[\^~>=]+\s*(\d[\w.+!-]{0,40}))?/.exec(text) ?? [];
  return { name: normalisePackage(name), version };
}

/** A tool's settings in the text of a pyproject.toml, if it has any. */
export function toolSettings(text: string | undefined, tool: string): Table | undefined {
  const settings = asTable(parseManifest('toml', text).tool)[tool];
  return settings === undefined ? undefined : asTable(settings);
}

async function requirementsIn(file: string, text: string): Promise<string[]> {
  if (file.endsWith('.py')) return (await withSyntaxTree(file, text, setupRequirements)) ?? [];
  if (lockName.test(file))
    return lockedRequirements(parseManifest(file.endsWith('Pipfile.lock') ? 'json' : 'toml', text));
  return /(?:\.toml|Pipfile)$/.test(file) ? tomlRequirements(parseManifest('toml', text), false) : text.split('\n');
}

function lockedRequirements(lock: Table): string[] {
  const packages = [lock.package ?? lock.packages ?? []].flat().map(asTable);
  const named = packages.map((each) => requirementOf(asText(each.name) ?? '', each));
  return [...named, ...[lock.default, lock.develop].flatMap((section) => tomlRequirements(section, true))];
}

const requirementOf = (name: string, entry: unknown): string =>
  `${name} =${asText(asTable(entry).version ?? entry) ?? ''}`;
const stringsIn = (node: SyntaxNode): string[] =>
  descendantsOf(node, 'string_content').flatMap(({ text }) => text.split('\n'));

function setupRequirements(root: SyntaxNode): string[] {
  return descendantsOf(root, 'keyword_argument', 'assignment')
    .filter((node) => (field(node, 'name') ?? field(node, 'left'))?.text === 'install_requires')
    .flatMap(stringsIn);
}

function tomlRequirements(value: unknown, isListed: boolean): string[] {
  if (Array.isArray(value)) return isListed ? asTexts(value) : [];
  return Object.entries(asTable(value)).flatMap(([key, inner]) =>
    isListed && !Array.isArray(inner)
      ? [requirementOf(key, inner)]
      : tomlRequirements(inner, isListed || /dependenc|^(?:dev-)?packages$/.test(key)),
  );
}
