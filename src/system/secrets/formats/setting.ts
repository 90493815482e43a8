import type { TextRange } from '../ranges';

/** One plain value of a file. Its range leaves out the quotes. */
export interface Setting extends TextRange {
  /** The names that lead to it, outermost first. A list's items have the list's name. */
  readonly keys: readonly string[];
  /** As a program would read it. */
  readonly value: string;
  /** The same for the values of one mapping, list or element. */
  readonly group?: number;
}

export type Named = Pick<Setting, 'keys' | 'value'>;

export interface Reading {
  readonly settings: Setting[];
  /** Where keys, tags and other words that are no values stand. */
  readonly names: TextRange[];
}

const mostKeys = 12;

/** Keeps only the nearest keys, so that deep nesting costs no more than shallow. */
export function withKey(keys: readonly string[], key: string | undefined): readonly string[] {
  return key === undefined ? keys : [...keys.slice(1 - mostKeys), key];
}

/** What a pair of quotes at the ends of a range encloses, or else the range. */
export function insideQuotes(text: string, start: number, end: number): TextRange {
  const width = /^("""|'''|["'])[^]*\1$/.exec(text.slice(start, end))?.[1]?.length ?? 0;
  return { start: start + width, end: end - width };
}
