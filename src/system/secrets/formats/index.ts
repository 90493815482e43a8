import { readLines } from './lines';
import { readLiterals } from './literals';
import { withKey, type Reading, type Setting } from './setting';
import { readTable } from './table';
import { readXml } from './xml';

export type FileFormat = 'json' | 'yaml' | 'toml' | 'xml' | 'table' | 'lines';

const formats: readonly (readonly [FileFormat, RegExp])[] = [
  ['json', /\.(?:json[5cl]?|ndjson|tfstate)$/i],
  ['yaml', /\.ya?ml$|^kubeconfig$/i],
  ['toml', /\.(?:toml|tfvars)$/i],
  ['xml', /\.(?:xml|config|plist)$/i],
  ['table', /\.[ct]sv$/i],
  ['lines', /\.(?:ini|cfg|conf|cnf|properties|env|s3cfg)$|^\.(?:[a-z]+rc|env\b.*|flaskenv|dev\.vars)$/i],
  ['lines', /^\.?(?:[\w-]*[_-])?(?:config|settings)(?:\.txt)?$/i],
];
const copySuffix = /(?<=.\.\w+)(?:\.(?:example|sample|template|dist|default|local|dev|prod|bak|old|orig|j2)|~)$/i;
// What describes the project to its tools is read as code is: a fix often depends on its values.
const manifest =
  /^(?:package(?:-lock)?\.json|[jt]sconfig.*\.json|(?:composer|deno|angular|nx|turbo|biome)\.jsonc?|pnpm-.*\.yaml|(?:pyproject|cargo|ruff)\.toml|setup\.cfg|(?:tox|pytest|mypy)\.ini|pom\.xml|\.(?:eslint|babel|prettier|mocha|swc|pylint|coverage|nvm)rc.*|(?:babel|jest)\.config\.json)$/i;
const looseReaders: Partial<Record<FileFormat, typeof readLines>> = {
  json: readLiterals,
  xml: readXml,
  table: readTable,
};
// The parsers take about a second for each megabyte.
const longestParsed = 256 * 1024;

/** The format of a config or data file. Undefined for code and other text. */
export function formatOf(file: string): FileFormat | undefined {
  const name = file.slice(file.search(/[^\\/]*$/)).replace(copySuffix, '');
  if (manifest.test(name) || /\.(?:py|[cm]?[jt]sx?)$/.test(name)) return undefined;
  return formats.find(([, pattern]) => pattern.test(name))?.[0];
}

/** For a part of a file, or one that does not parse. */
export function readLoosely(format: FileFormat, text: string): Reading {
  return withLabels(text, (looseReaders[format] ?? readLines)(text));
}

export async function readSettings(format: FileFormat, text: string): Promise<Reading> {
  if (text.length > longestParsed || (format !== 'yaml' && format !== 'toml')) return readLoosely(format, text);
  const read = format === 'yaml' ? (await import('./yaml')).readYaml : (await import('./toml')).readToml;
  try {
    return withLabels(text, read(text));
  } catch {
    return readLoosely(format, text);
  }
}

/** Gives a value the name that stands beside it: `name: DB_PASSWORD` with `value: …`, or `DB_PASSWORD=…` in a list. */
function withLabels(text: string, { settings, names }: Reading): Reading {
  const isUnder = (pattern: RegExp, { keys }: Setting): boolean => pattern.test(keys.at(-1) ?? '');
  const idOf = ({ group, keys }: Setting): string => `${group} ${keys.length}`;
  const labels = new Map(
    settings.filter((each) => isUnder(/^(?:parameter)?(?:name|key)$/i, each)).map((each) => [idOf(each), each.value]),
  );
  const isKubernetesSecret = settings.some((each) => each.value === 'Secret' && isUnder(/^kind$/, each));
  const labelled = settings.map((setting): Setting => {
    const { keys, value, start } = setting;
    if (isKubernetesSecret && /^(?:data|stringData)$/.test(keys[0] ?? ''))
      return { ...setting, keys: ['secrets', ...keys] };
    if (isUnder(/^(?:parameter)?value$/i, setting))
      return { ...setting, keys: withKey(keys, labels.get(idOf(setting))) };
    const variable = isUnder(/^env/i, setting) ? /^[A-Z][A-Z_\d]*(?==)/.exec(value)?.[0] : undefined;
    if (variable === undefined || !text.startsWith(variable, start)) return setting;
    const skipped = variable.length + 1;
    names.push({ start, end: start + skipped });
    return { ...setting, keys: withKey(keys, variable), value: value.slice(skipped), start: start + skipped };
  });
  return { settings: labelled, names };
}
