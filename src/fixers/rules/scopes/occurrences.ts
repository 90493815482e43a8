import type { SourceFile } from '../../../context/code/codebase';
import { wordPattern } from '../../../context/files/search';
import { withSyntaxTree, type Grammar, type SyntaxNode } from '../../../system/syntax';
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
export async function occurrencesOf(file: SourceFile): Promise<Occurrence[]> {
  return (await withSyntaxTree(file.path, file.text, occurrencesIn)) ?? [];
}

/** In `{ totl }` the key is corrected too, unless the file reads a property of that spelling. */
export function rename(file: SourceFile, occurrences: readonly Occurrence[], meant: string): Replacement[] {
  return occurrences.map(({ name, start, end, shorthand }) => {
    const isKeyRead =
      shorthand &&
      [...file.text.matchAll(wordPattern(name, 'g'))].some(({ index }) =>
        /(?<!\.)\.$/.test(file.text.slice(Math.max(0, index - 2), index)),
      );
    return { start, end, text: isKeyRead ? `${name}: ${meant}` : meant };
  });
}
