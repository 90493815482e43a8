import { splitWords } from '../../../context/code/words';
import { editDistance } from '../../../system/edit-distance';
import { compareWords, isQualifier, unitWords } from './renaming';
import { findMisspelling } from './misspelling';
import { isRealWord } from './vocabulary';

const plain = (name: string): string => splitWords(name).join('');

/**
 * Of the names that run in place of `written`, the one to propose: the runtime's own suggestion for one wrong letter,
 * or, where several were tried, the one that is left or is much the nearest.
 */
export function pickName(
  written: string,
  names: readonly string[],
  hadRivals: boolean,
  suggested: string | undefined,
): string | undefined {
  const distance = (name: string): number => editDistance(plain(written), plain(name));
  const [nearest, next] = names.toSorted((a, b) => distance(a) - distance(b));
  if (nearest === undefined || isAnotherThing(written, nearest)) return undefined;
  const lead = next === undefined ? Infinity : distance(next) - distance(nearest);
  if (nearest === suggested && distance(nearest) === 1 && lead > 0) return nearest;
  return hadRivals && lead >= 2 && !changesMeaning(written, nearest) ? nearest : undefined;
}

/** These run as well as the right name would: `x1` for `x2`, `pos_y` for `pos_x`, `users` or `User` for `user`. */
function isAnotherThing(written: string, name: string): boolean {
  const kind = findMisspelling(written, name)?.kind;
  const isLabel = (word: string): boolean => word.length === 1 || /\d/.test(word) || unitWords.has(word);
  const { dropped, added } = compareWords(written, name);
  if (dropped.some((word) => added.some((other) => isCounterpart(word, other) || isCounterpart(other, word))))
    return true;
  return kind === 'plural' || kind === 'capital' || plain(written).length < 3 || [...dropped, ...added].some(isLabel);
}

/** Words that differ by one letter on purpose: `get` and `set`, `employee` and `employer`, `approve` and `approved`. */
function isCounterpart(word: string, other: string): boolean {
  const counterparts = [word.replace(/^g(?=et)/, 's'), word.replace(/(?<=...e)e$/, 'r'), word.replace(/e$/, 'ed')];
  return counterparts.includes(other) && isRealWord(word);
}

/** One real word for another, as in `max_price` and `min_price`, or a word such as `old` that makes another thing. */
function changesMeaning(written: string, name: string): boolean {
  const { dropped, added } = compareWords(written, name);
  if (dropped.length === 0 || added.length === 0) return [...dropped, ...added].some(isQualifier);
  const distance = editDistance(plain(written), plain(name));
  return distance > (dropped.every((word) => isRealWord(word)) ? 1 : 3);
}
