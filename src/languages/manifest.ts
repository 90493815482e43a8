import { parse as parseToml } from 'smol-toml';
import { salvageJson } from '../system/jsonc';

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
