import { commonWords } from './common-words';

/** A set of the names in a text, separated by white space. */
export function nameSet(names: string): ReadonlySet<string> {
  return new Set(names.trim().split(/\s+/));
}

/** Each key's names, separated by white space. */
export type NameTable = Readonly<Record<string, string>>;

export const namesUnder = (table: NameTable, key: string): ReadonlySet<string> | undefined =>
  Object.hasOwn(table, key) ? nameSet(table[key] ?? '') : undefined;

/** The keys that list `name`. */
export const keysListing = (table: NameTable, name: string): string[] =>
  Object.keys(table).filter((key) => namesUnder(table, key)?.has(name));

const words = nameSet(commonWords);

const singularOf = (word: string): string => word.replace(/ies$/, 'y').replace(/(?<=[sxzh])es$|(?<!s)s$/, '');

/** A common word, or the plural of one. */
export function isListedWord(word: string): boolean {
  return words.has(word) || words.has(singularOf(word)) || words.has(word.replace(/(?<!s)s$/, ''));
}

function isInflected(word: string): boolean {
  if (isListedWord(word)) return true;
  const singular = singularOf(word);
  const stem = singular.replace(/ie[dr]$/, 'y').replace(/(?:ed|er|ing|ly)$/, '');
  if (stem === singular || stem.length < 3) return false;
  // The agent's ending is -or as often as -er, so `facter` is no form of `fact`.
  if (singular.endsWith('er') && words.has(`${stem}or`)) return false;
  // Only a short stem doubles its last letter: `logged`, but not `openned`.
  const undoubled = stem.length <= 5 ? stem.replace(/(?<=[^aeiou][aeiou])(.)\1$/, '$1') : stem;
  return words.has(stem) || words.has(`${stem}e`) || words.has(undoubled);
}

/** A common word, a form of one (`unlocked`), or two run together (`minvalue`). A real word is seldom a typo. */
export function isRealWord(word: string, leastLength = 0): boolean {
  if (word.length < leastLength) return false;
  if (isInflected(word)) return true;
  const unprefixed = word.replace(/^(?:un|de|re|dis|non|in)/, '');
  if (unprefixed.length >= 4 && isInflected(unprefixed)) return true;
  for (let cut = 3; cut <= word.length - 3 && word.length >= 7; cut++) {
    if (isInflected(word.slice(0, cut)) && isInflected(word.slice(cut))) return true;
  }
  return false;
}
