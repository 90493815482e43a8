import type { SourceFile } from '../../../context/code/codebase';
import { withSyntaxTree, type Grammar, type SyntaxNode } from '../../../languages/syntax';
import { oncePer } from '../../../system/remember';
import type { Replacement } from '../places';
import { readJavaScript } from './javascript';
import { readPython } from './python';
import { readOccurrences, type Occurrence, type Reader } from './scopes';

const readers: Partial<Record<Grammar, Reader>> = {
  python: readPython,
  javascript: readJavaScript,
  typescript: readJavaScript,
  tsx: readJavaScript,
};

export function occurrencesIn(root: SyntaxNode, grammar: Grammar): Occurrence[] {
  const reader = readers[grammar];
  return reader ? readOccurrences(root, reader) : [];
}

/** Every appearance of a variable's name in a file. Empty for a language that the rules do not read. */
export const occurrencesOf = oncePer(
  async ({ path, text }: SourceFile) => (await withSyntaxTree(path, text, occurrencesIn)) ?? [],
);

export async function topLevelNames(file: SourceFile): Promise<Occurrence[]> {
  return (await occurrencesOf(file)).filter(({ binding, scope }) => binding && scope.kind === 'module');
}

/** In `{ totl }` the key is corrected too, unless `keepsKey`. */
export function renameOccurrences(occurrences: readonly Occurrence[], meant: string, keepsKey: boolean): Replacement[] {
  return occurrences.map(({ name, start, end, shorthand }) => ({
    start,
    end,
    text: shorthand && keepsKey ? `${name}: ${meant}` : meant,
  }));
}
