import type { SourceFile } from '../../../context/code/codebase';
import { splitWords } from '../../../context/code/words';
import { editDistance } from '../../../system/edit-distance';
import type { KnownName } from '../spelling/closest';
import { findMisspelling, holdsWords } from '../spelling/misspelling';
import { meantName } from '../spelling/meant-name';

const noWords: ReadonlySet<string> = new Set();
const plain = (name: string): string => name.toLowerCase().replace(/[-_.]/g, '');

/** Whether a written module or file name is a misspelling of another: its case, separators, plural or spelling. */
export function isMisspellingFor(written: string, meant: string): boolean {
  // Two letters swapped can spell other words, as `helpres` does.
  const isSwap =
    written.length >= 5 &&
    editDistance(written, meant) === 1 &&
    !/\d/.test(written) &&
    [...written].sort().join('') === [...meant].sort().join('');
  return isSwap || plain(written) === plain(meant) || findMisspelling(written, meant, noWords) !== undefined;
}

/** Stricter, for names of which there are hundreds: what was written must be no word. */
export function isTypoFor(written: string, meant: string): boolean {
  const kind = findMisspelling(written, meant, noWords)?.kind;
  return kind === 'typo' || kind === 'style' || written.toLowerCase() === meant.toLowerCase();
}

export interface LikelyName {
  readonly name: string;
  readonly sure: boolean;
}

/** The one export that a written name is a misspelling or an old name for, or else those that are like it enough to offer as choices. */
export function likelyNames(
  file: SourceFile,
  written: string,
  candidates: readonly KnownName[],
  argumentNames?: readonly string[],
): LikelyName[] {
  const match = meantName({ name: written, role: 'type', source: file, argumentNames }, candidates);
  if (match) return [{ name: match.candidate.name, sure: true }];
  const words = splitWords(written);
  return candidates
    .filter(({ name, builtIn }) => {
      const others = splitWords(name);
      if (builtIn || name === written) return false;
      return holdsWords(others, words) || holdsWords(words, others) || editDistance(plain(written), plain(name)) <= 1;
    })
    .map(({ name }) => ({ name, sure: false }));
}
