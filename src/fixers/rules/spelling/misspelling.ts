import { splitWords } from '../../../context/code/words';
import { editDistance } from '../../../system/edit-distance';
import { isListedWord, isRealWord, nameSet } from './vocabulary';

/** How a written name could be a mistake for another. */
export interface Misspelling {
  /** About 1 for each wrong letter, and less for the commonest mistakes. */
  readonly cost: number;
  /**
   * `typo`: what was written is no word. `style`: only case or underscores differ.
   * `capital` and `plural`: both names are well spelt, and may well be two things.
   * `reversed`: what was written is well spelt, and the other name is the typo.
   * `renamed`: other words that say the same.
   */
  readonly kind: 'typo' | 'style' | 'capital' | 'plural' | 'reversed' | 'renamed';
}

type LetterEdit = { readonly kind: 'swap' | 'double' | 'omit' | 'add' | 'change'; readonly at: number };

const keyboardRows = ['qwertyuiop', 'asdfghjkl', 'zxcvbnm'];
/** Common typos that spell a word which programs have little use for, each without a last `s`. */
const wordsByMistake = nameSet('retire/retrie manger/manager costumer/customer sever/server sting/string');
const soundAlike = ['aeiouy', 'csz', 'ckq', 'mn'];

/** Undefined when the names differ in meaning, not by a misspelling. `localWords` are words that the code uses elsewhere. */
export function findMisspelling(
  written: string,
  meant: string,
  localWords: ReadonlySet<string> = new Set(),
): Misspelling | undefined {
  const [words, others] = [splitWords(written), splitWords(meant)];
  const [joined, otherJoined] = [words.join(''), others.join('')];
  if (joined.length < 3 || written === meant || editDistance(joined, otherJoined) > 3) return undefined;
  if (joined.replace(/\D/g, '') !== otherJoined.replace(/\D/g, '')) return undefined;
  if (joined === otherJoined) {
    // A different first character is how code tells a class from its instance, or a private name from a public one.
    return { cost: 0.4, kind: written[0] !== meant[0] ? 'capital' : 'style' };
  }
  // A swap or a doubled letter can move the boundary between two words: `ValuerEror`.
  const { kind } = singleEdit(written, meant) ?? {};
  const isGarbled = words.some((word) => !others.includes(word) && word.length >= 4 && !isRealWord(word));
  if ((kind === 'swap' || kind === 'double') && isGarbled) return { cost: 0.5, kind: 'typo' };
  if (words.length !== others.length) {
    const addsWord = holdsWords(words, others) || holdsWords(others, words);
    return addsWord || editDistance(joined, otherJoined) > 1
      ? undefined
      : wordMisspelling(joined, otherJoined, localWords);
  }
  return misspellingByWords(words, others, localWords);
}

/** For names of equally many words: a misspelling in one, or a typo in each of two. */
function misspellingByWords(
  words: readonly string[],
  others: readonly string[],
  localWords: ReadonlySet<string>,
): Misspelling | undefined {
  const misspellings = words.flatMap((word, index) =>
    word === others[index] ? [] : [wordMisspelling(word, others[index] ?? '', localWords)],
  );
  const [first, second] = misspellings;
  if (misspellings.length === 1) return first;
  const bothTypos = misspellings.length === 2 && first?.kind === 'typo' && second?.kind === 'typo';
  return bothTypos && first.cost + second.cost <= 2 ? { cost: first.cost + second.cost, kind: 'typo' } : undefined;
}

/** Whether two names of several words differ only in one word's `-ed`: `create_at` and `created_at`. */
export function differsInTense(words: readonly string[], others: readonly string[]): boolean {
  const isPastOf = (past: string, stem: string): boolean =>
    stem.length >= 3 &&
    [stem.replace(/e?$/, 'ed'), `${stem}${stem.at(-1)}ed`, stem.replace(/y$/, 'ied')].includes(past);
  const [at, another] = words.flatMap((word, index) => (word === others[index] ? [] : [index]));
  if (words.length < 2 || words.length !== others.length || at === undefined || another !== undefined) return false;
  // What is `to_delete` is not yet deleted.
  if (words[at - 1] === 'to') return false;
  const [word = '', other = ''] = [words[at], others[at]];
  return isPastOf(word, other) || isPastOf(other, word);
}

/** Whether all of `inner`'s words are among `outer`'s. */
export function holdsWords(outer: readonly string[], inner: readonly string[]): boolean {
  return inner.every((word) => outer.includes(word));
}

function wordMisspelling(written: string, meant: string, localWords: ReadonlySet<string>): Misspelling | undefined {
  if (Math.min(written.length, meant.length) < 2) return undefined;
  if (isPluralOf(written, meant) || isPluralOf(meant, written)) return { cost: 1, kind: 'plural' };
  if (written.length >= 4 && americanise(written) === americanise(meant)) return { cost: 0.5, kind: 'style' };
  if (wordsByMistake.has(`${written.replace(/s$/, '')}/${meant.replace(/s$/, '')}`)) return { cost: 0.5, kind: 'typo' };
  const edit = singleEdit(written, meant);
  if (edit && isTypoEvenAsWord(edit, written, meant)) return { cost: 0.5, kind: 'typo' };
  if (isRealWord(written)) return misspellingOfRealWord(edit, written, meant);
  if (isCertain(edit)) return Math.max(written.length, meant.length) >= 3 ? { cost: 0.5, kind: 'typo' } : undefined;
  if (localWords.has(written)) return undefined;
  if (!edit) return isDoubleTypo(written, meant) ? { cost: 2, kind: 'typo' } : undefined;
  // A long word that the code uses elsewhere is as good as a listed one.
  const isLocalWord = edit.kind === 'omit' && meant.length >= 6 && localWords.has(meant) && /[^xyz]$/.test(meant);
  return isLocalWord || isLikelyEdit(edit, written, meant) ? { cost: 1, kind: 'typo' } : undefined;
}

const isCertain = (edit: LetterEdit | undefined): boolean => edit?.kind === 'swap' || edit?.kind === 'double';

function isTypoEvenAsWord(edit: LetterEdit, written: string, meant: string): boolean {
  // `repport` could be read as two words, but is not.
  if (isCertain(edit) && !isListedWord(written) && isListedWord(meant)) return true;
  // `shiped` for `shipped`, unlike `filed` and `filled`.
  const stem =
    edit.kind === 'double' && written.length < meant.length ? /^(.+)(?:ed|ing)$/.exec(written)?.[1] : undefined;
  return stem !== undefined && edit.at === stem.length && !isListedWord(`${stem}e`);
}

function misspellingOfRealWord(edit: LetterEdit | undefined, written: string, meant: string): Misspelling | undefined {
  // `startwith` for `startswith`
  if (edit?.kind === 'omit' && meant[edit.at] === 's' && edit.at >= 3 && isRealWord(written.slice(edit.at), 4))
    return { cost: 1, kind: 'plural' };
  const back = isRealWord(meant) ? undefined : wordMisspelling(meant, written, new Set());
  const isInner = edit !== undefined && edit.kind !== 'omit' && edit.at > 0 && edit.at < written.length - 1;
  return back?.kind === 'typo' && (isCertain(edit) || isInner) ? { cost: back.cost, kind: 'reversed' } : undefined;
}

function isDoubleTypo(written: string, meant: string): boolean {
  // A different start or ending usually changes the meaning: encrypt and decrypt, employer and employee.
  const sameEnds = written.slice(0, 2) === meant.slice(0, 2) && written.at(-1) === meant.at(-1);
  const isLong = meant.length >= 8 && (isRealWord(meant) || written.length !== meant.length);
  return sameEnds && isLong && editDistance(written, meant) === 2;
}

function isLikelyEdit({ kind, at }: LetterEdit, written: string, meant: string): boolean {
  if (Math.max(written.length, meant.length) < 4) return false;
  const longer = kind === 'omit' ? meant : written;
  const isLast = at === longer.length - 1;
  // A letter at either end is often a label: nrows, posx.
  if (isLast && /[xyz]/.test(longer.charAt(at)) && (kind !== 'omit' || !isRealWord(meant))) return false;
  if (kind === 'add') return at > 0 && (!isLast || (meant.length >= 4 && isListedWord(meant)));
  if (kind === 'omit') return at === 0 ? meant.length >= 5 && isRealWord(meant) : !isLast || isRealWord(meant);
  return isLikelyLetter(at, written, meant);
}

/** Whether the one letter that differs is a key beside the right one, or sounds like it. */
function isLikelyLetter(at: number, written: string, meant: string): boolean {
  const [typed, wanted] = [written.charAt(at), meant.charAt(at)];
  const isNextKey = areNeighbourKeys(typed, wanted);
  if (at === 0 || at === written.length - 1) return isNextKey && meant.length >= 5 && isRealWord(meant);
  const soundsSame = soundAlike.some((group) => group.includes(typed) && group.includes(wanted));
  return isRealWord(meant)
    ? isNextKey || soundsSame || meant.length >= 6
    : (isNextKey || soundsSame) && meant.length >= 6;
}

function singleEdit(written: string, meant: string): LetterEdit | undefined {
  if (editDistance(written, meant) !== 1) return undefined;
  let at = 0;
  while (written[at] === meant[at]) at++;
  if (written.length === meant.length) return { kind: written[at + 1] === meant[at + 1] ? 'change' : 'swap', at };
  const longer = written.length > meant.length ? written : meant;
  if (longer[at] === longer[at - 1]) return { kind: 'double', at };
  return { kind: longer === written ? 'add' : 'omit', at };
}

function areNeighbourKeys(first: string, second: string): boolean {
  const [a, b] = [first, second].map((key) => {
    const row = keyboardRows.findIndex((keys) => keys.includes(key));
    return row < 0 ? undefined : { row, column: (keyboardRows[row]?.indexOf(key) ?? 0) + row / 2 };
  });
  return !!a && !!b && Math.abs(a.row - b.row) <= 1 && Math.abs(a.column - b.column) <= 1;
}

function isPluralOf(plural: string, singular: string): boolean {
  if (/(?:[sxz]|[cs]h)$/.test(singular)) return plural === `${singular}es`;
  return plural === `${singular}s` || (singular.endsWith('y') && plural === `${singular.slice(0, -1)}ies`);
}

function americanise(word: string): string {
  return word
    .replace(/(?<=..)our/, 'or')
    .replace(/(?<=...[iy])s(?=e|ation|ing)/, 'z')
    .replace(/(?<=..t)re$/, 'er')
    .replace(/^grey/, 'gray');
}
