import { indentOf } from './lines';

/** How one line is indented in the search text and in the file. */
export interface IndentPair {
  /** Which of the search text's visible lines it is. */
  readonly line: number;
  readonly search: string;
  readonly file: string;
}

/** The commonest step by which the lines indent. */
export function indentUnit(lines: readonly string[]): string | undefined {
  const counts = new Map<string, number>();
  let previous: string | undefined;
  for (const line of lines) {
    // The stars of a block comment stand one column in.
    if (/^\s*(?:\*|$)/.test(line)) continue;
    const indent = indentOf(line);
    if (previous !== undefined && indent.length > previous.length && indent.startsWith(previous)) {
      const step = indent.slice(previous.length);
      counts.set(step, (counts.get(step) ?? 0) + 1);
    }
    previous = indent;
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/**
 * A one-line search without its indentation leaves open whether the later lines of the replacement count from its
 * first line or from the margin. They count from the first line when they would not fit the file as they stand.
 */
export function countsFromFirstLine(replacement: readonly string[], fileIndent: string): boolean {
  const [first = '', ...rest] = replacement.filter((line) => line.trim() !== '');
  const [second = first] = rest;
  const [own, next] = [indentOf(first).length, indentOf(second).length];
  if (own > fileIndent.length) return true;
  const code = first.replace(/\s(?:#|\/\/) .*/, '').trimEnd();
  const continues = /[:{([,=>&|+*%?\\]$/.test(code) || /^\s+[.?:&|+]/.test(second);
  if (continues && next <= fileIndent.length) return true;
  const sibling = rest.find((line) => indentOf(line).length <= own);
  if (sibling === undefined) return false;
  const closesOuterBlock = /^\s*(?:[})\]]|(?:else|elif|except|finally)\b)/.test(sibling);
  if (!continues && (closesOuterBlock || (next > own && next === fileIndent.length))) return false;
  const startsDefinition = /^(?:@|(?:async |export )?(?:def|class|function) )/;
  return startsDefinition.test(first) || !startsDefinition.test(sibling);
}

/** Translates an indentation of the replacement into the file's. `near` is the search line that it stands beside. */
export function translateIndent(
  indent: string,
  near: number,
  pairs: readonly IndentPair[],
  units: { readonly edit: string; readonly file: string },
): string {
  // The same level is best, then the closest outer one, then the closest inner one.
  const levelDistance = ({ search }: IndentPair): number =>
    search.length <= indent.length ? indent.length - search.length : search.length + indent.length;
  const lineDistance = ({ line }: IndentPair): number => Math.abs(line - near);
  const [best] = pairs.toSorted((a, b) => levelDistance(a) - levelDistance(b) || lineDistance(a) - lineDistance(b));
  if (!best) return indent;
  const columns = Math.abs(indent.length - best.search.length);
  const step = units.file.repeat(Math.floor(columns / units.edit.length)) + ' '.repeat(columns % units.edit.length);
  if (indent.length >= best.search.length) return best.file + step;
  return best.file.slice(0, Math.max(0, best.file.length - step.length));
}
