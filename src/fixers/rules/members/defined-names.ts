import { childrenOf, descendantsOf, field } from '../../../languages/nodes';
import { listFiles } from '../../../files/listing';
import { readProjectFile, sharedFolders } from '../../../files/read';
import { isSecretFile } from '../../../system/secrets/files';
import { lookupsNamed } from '../code/lookups';
import { readEntry } from '../code/syntax';
import type { Code } from '../code/trees';
import { columnsOf } from '../flow/data-files';
import type { RuleInput } from '../rule';

const dataFile = /\.(?:jsonl?|ndjson|[ct]sv|ya?ml|toml|ini|cfg)$/i;
const toolFile = /(?:^|\/)(?:\.|package(?:-lock)?\.json|[jt]sconfig|pnpm-lock|pyproject)/;
const mostDataFiles = 30;
const mostCharacters = 100_000;

/** The keys that the nearest data files have. */
export async function keysInData({ codebase: { project }, file }: RuleInput): Promise<Set<string>> {
  const paths = (await listFiles(project)).files
    .filter((path) => dataFile.test(path) && !toolFile.test(path) && !isSecretFile(path))
    .sort((a, b) => sharedFolders(file.path, b) - sharedFolders(file.path, a))
    .slice(0, mostDataFiles);
  const keys = await Promise.all(
    paths.map(async (path) => {
      const text = (await readProjectFile(project, path))?.slice(0, mostCharacters) ?? '';
      if (/sv$/i.test(path)) return columnsOf(text);
      const key = /json/i.test(path) ? /"([^"\n]{1,80})"\s*:/g : /^[ \t[-]*([\w-]+)[ \t]*[:=\]]/gm;
      return [...text.matchAll(key)].map((match) => match[1] ?? '');
    }),
  );
  return new Set(keys.flat());
}

/** The keys of a file's dictionaries, objects and maps. */
export function keysInCode({ root }: Code): string[] {
  const mapKeys = descendantsOf(root, 'new_expression')
    .filter((node) => field(node, 'constructor')?.text === 'Map')
    .flatMap((node) =>
      childrenOf(childrenOf(field(node, 'arguments'))[0]).flatMap((pair) => childrenOf(pair).slice(0, 1)),
    );
  const entries = [...descendantsOf(root, 'pair', 'shorthand_property_identifier'), ...mapKeys];
  return entries.flatMap((entry) => readEntry(entry).name ?? []);
}

/** Whether anything in the project has a key, attribute or function of this name. */
export async function isDefined(input: RuleInput, near: Code, name: string): Promise<boolean> {
  const isInCode = (code: Code): boolean =>
    keysInCode(code).includes(name) ||
    lookupsNamed(code, name).some(({ isWrite }) => isWrite) ||
    code.file.definitions.some(
      ({ names, kind, parent }) => names.includes(name) && (kind !== 'variable' || parent !== undefined),
    );
  return (await input.flow.trees.mentioning(near, name)).some(isInCode) || (await keysInData(input)).has(name);
}
