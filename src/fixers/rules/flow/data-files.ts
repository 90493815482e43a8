import path from 'node:path';
import { listFiles } from '../../../files/listing';
import { readProjectFile } from '../../../files/read';
import { isSecretFile } from '../../../system/secrets/files';
import { gather, lazy, listOf, unknown, type MappingEntry, type Flow, type Value } from './values';

const dataFileName = /[\w-]\.(?:jsonl?|ndjson|[ct]sv|toml|ya?ml)$/i;
const mostItems = 40;

type DataFormat = 'json' | 'toml' | 'yaml';

async function parserOf(format: DataFormat): Promise<(text: string) => unknown> {
  if (format === 'toml') return (await import('smol-toml')).parse;
  return format === 'yaml' ? (await import('../../../languages/yaml')).parseYaml : JSON.parse;
}

/** The data files that the values name. */
export function dataFilesAmong(values: readonly Value[]): Value[] {
  return values.flatMap((value): Value[] => {
    if (value.kind === 'text' && dataFileName.test(value.text ?? '')) return [{ kind: 'file', name: value.text ?? '' }];
    return value.kind === 'file' ? [value] : [];
  });
}

/** What parsing a file or a literal text gives. */
export function parseData(flow: Flow, sources: readonly Value[], format: DataFormat | 'csv'): Promise<Value[]> {
  return gather(sources, async (source) => {
    const literal = source.kind === 'text' ? source.text : undefined;
    const [name, text] = source.kind === 'file' ? await readNamed(flow, source.name) : [literal, literal];
    if (name === undefined || text === undefined) return unknown;
    if (format === 'csv') return listOf(lazy([rowOf(text, name)]));
    const parse = await parserOf(format);
    try {
      const isLines = /\.(?:jsonl|ndjson)$/.test(name);
      const documents = isLines ? text.trim().split('\n', mostItems) : [text];
      return documents.map((document) => fromJson(parse(document), name));
    } catch {
      return unknown;
    }
  });
}

/** The path and text of the one file that a name, which may lack its folders, can mean. */
export async function readNamed({ trees }: Flow, name: string): Promise<[string?, string?]> {
  const { project } = trees.codebase;
  const ending = path.posix.normalize(`/${name}`);
  const fitting = (await listFiles(project)).files.filter((file) => `/${file}`.endsWith(ending));
  const file = fitting.length === 1 ? fitting[0] : fitting.find((other) => `/${other}` === ending);
  return file === undefined || isSecretFile(file) ? [] : [file, await readProjectFile(project, file)];
}

export function columnsOf(text: string): string[] {
  const header = /^.*/.exec(text.trimStart())?.[0] ?? '';
  return header.split(/[,;\t]/).map((column) => column.replace(/^"|"$/g, ''));
}

function rowOf(text: string, identity: string): Value {
  const entries = new Map(columnsOf(text).map((name) => [name, { values: lazy([{ kind: 'text' }]) }]));
  return { kind: 'mapping', identity, entries, complete: true };
}

/** The items of a list share one identity. */
function fromJson(data: unknown, identity: string): Value {
  if (Array.isArray(data)) {
    const items = (): Value[] => data.slice(0, mostItems).map((item) => fromJson(item, `${identity}[]`));
    return { kind: 'list', items: () => Promise.resolve(items()) };
  }
  if (typeof data === 'string') return { kind: 'text', text: data };
  if (typeof data !== 'object') return { kind: typeof data === 'number' ? 'number' : 'boolean' };
  if (data === null) return { kind: 'none' };
  if (data instanceof Date) return { kind: 'unknown' };
  const entries = new Map<string, MappingEntry>();
  for (const [name, item] of Object.entries(data))
    entries.set(name, { values: () => Promise.resolve([fromJson(item, `${identity}.${name}`)]) });
  return { kind: 'mapping', identity, entries, complete: true };
}
