import { parse as parseToml } from 'smol-toml';
import { withoutComments } from '../system/comments';
import { salvageJson } from '../system/jsonc';
import { remember } from '../system/remember';

/** A JSON object or a TOML table. A manifest may hold anything, so each value is checked where it is read. */
export type Table = Readonly<Record<string, unknown>>;

/** Empty for any other value. */
export const asTable = (value: unknown): Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Table) : {};

export const asText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** The texts of a list, or one text as a list. */
export const asTexts = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

/** Never throws: the broken manifest may be the very failure. */
export function parseManifest(format: 'json' | 'toml', text = ''): Table {
  if (text === '') return {};
  try {
    return asTable(format === 'json' ? salvageJson(text) : parseToml(text));
  } catch {
    return {};
  }
}

/** The options of each section of a file such as setup.cfg. A line that is indented past an option goes on with its value. */
export function parseIni(text: string): Map<string, Map<string, string>> {
  const sections = new Map<string, Map<string, string>>();
  let [section, name, depth] = ['', '', Infinity];
  for (const [, indent = '', line = ''] of withoutComments('.ini', text).matchAll(/^([^\S\r\n]*)([^\s;].*)/gm)) {
    const goesOn = indent.length > depth;
    const isHeading = !goesOn && line.startsWith('[');
    if (isHeading) [section, depth] = [line.replace(/[[\s]|\].*/g, ''), Infinity];
    else if (!goesOn) [name, depth] = [line.replace(/[=:].*/, '').trim(), indent.length];
    const options = remember(sections, section, () => new Map<string, string>());
    const value = goesOn ? line : line.replace(/^[^=:]*[=:]/, '');
    if (!isHeading) options.set(name, `${options.get(name) ?? ''} ${value.trim()}`.trim());
  }
  return sections;
}
