import type { SourceFile } from '../../../context/code/codebase';
import { splitWords } from '../../../context/code/words';
import { withoutComments } from '../../../system/comments';
import { editDistance } from '../../../system/edit-distance';
import { differsInTense, findMisspelling, holdsWords, type Misspelling } from './misspelling';

export interface KnownName {
  readonly name: string;
  /** Absent when the code does not show it. */
  readonly callable?: boolean;
  /** Part of the language or its library. Hundreds are always in reach, so a stray likeness to one means little. */
  readonly builtIn?: boolean;
  /** It may be what was meant, and so stands in the way of others, but this rule cannot use it. */
  readonly onlyRival?: boolean;
  /** Whether it takes the arguments of the call. Absent when that is not known. */
  readonly fits?: boolean;
  /** The names of its parameters. */
  readonly parameters?: readonly string[];
}

/** `operand`: in arithmetic or a formatted string, where a function makes no sense. */
export type NameRole = 'call' | 'operand' | 'value' | 'type';

export interface Written {
  readonly name: string;
  readonly role: NameRole;
  /** The file, whose other words outside comments are taken to be real ones. */
  readonly source: Pick<SourceFile, 'path' | 'text'>;
  /** The names of the object and its class. */
  readonly context?: readonly string[];
  /** The names of the call's arguments. */
  readonly argumentNames?: readonly string[];
  readonly isResultUnused?: boolean;
}

export interface CloseName<Option extends KnownName> extends Misspelling {
  readonly candidate: Option;
}

// The best candidate must beat every other by this much.
const margin = 0.45;
const unlikelyPenalty = 0.3;
const recasedPenalty = 0.5;

const isCapital = (name: string): boolean => /^\p{Lu}/u.test(name);

export const suitsRole = ({ callable }: KnownName, role: NameRole): boolean =>
  role === 'call' ? callable !== false : role !== 'operand' || !callable;

/** The match of a candidate that says the same in other words. */
export const asRenamed = <Option extends KnownName>(candidate: Option): CloseName<Option> => ({
  candidate,
  kind: 'renamed',
  cost: 2,
});

/** The one candidate that the written name is a misspelling of. Undefined when there is none, or more than one. */
export function closestName<Option extends KnownName>(
  written: Written,
  candidates: readonly Option[],
): CloseName<Option> | undefined {
  const { name, role } = written;
  if (candidates.some((candidate) => candidate.name === name)) return undefined;
  const localWords = wordsBesides(written);
  const ranked = candidates.flatMap((candidate) => {
    if (!suitsRole(candidate, role)) return [];
    // Nobody who writes `nmae` means `__name__`, so it must not stand in the way of `name`.
    if (candidate.name.startsWith('__') && !name.includes('_')) return [];
    const misspelling = misspellingFor(written, candidate, localWords);
    return !misspelling && candidate.builtIn
      ? []
      : [{ candidate, misspelling, cost: costOf(written, candidate, misspelling) }];
  });
  const [best, ...rest] = ranked.sort((a, b) => a.cost - b.cost);
  if (!best?.misspelling || best.candidate.onlyRival) return undefined;
  const isRival = ({ candidate, cost }: (typeof ranked)[number]): boolean =>
    candidate.name !== best.candidate.name && cost < best.cost + margin;
  return rest.some(isRival) ? undefined : { ...best.misspelling, candidate: best.candidate };
}

function misspellingFor(
  { name, role }: Written,
  candidate: KnownName,
  localWords: ReadonlySet<string>,
): Misspelling | undefined {
  // A built-in conversion is named for its result: `toFixed`, `toSorted`.
  const isConversion = candidate.builtIn && /^to[A-Z]/.test(name) && candidate.name === name.replace(/e?$/, 'ed');
  const found: Misspelling | undefined = isConversion
    ? { cost: 1, kind: 'typo' }
    : findMisspelling(name, candidate.name, localWords);
  // `user` is no misspelling of the class `User`, nor `total` for the function `totals`, unless it is called.
  const namesAnotherThing =
    role === 'value' && candidate.callable && (found?.kind === 'capital' || found?.kind === 'plural');
  // `add_items()` beside `add_item()` is more often a function that is still to be written.
  const isBatchForm =
    role === 'call' && found?.kind === 'plural' && !candidate.builtIn && name.length > candidate.name.length;
  return namesAnotherThing || isBatchForm ? undefined : found;
}

function costOf({ name, role }: Written, candidate: KnownName, misspelling: Misspelling | undefined): number {
  if (misspelling) {
    // `reponse` is nearer to the variable `response` than to the global `Response`, and a type to a type.
    const alsoRecased =
      (candidate.builtIn ?? role === 'type') &&
      misspelling.kind === 'typo' &&
      isCapital(name) !== isCapital(candidate.name);
    return misspelling.cost + (alsoRecased ? recasedPenalty : 0);
  }
  const [words, others] = [splitWords(name), splitWords(candidate.name)];
  const isLongerForm = holdsWords(others, words) && (role === 'call' || !candidate.callable);
  const distance = isLongerForm || differsInTense(words, others) ? 1 : editDistance(words.join(''), others.join(''));
  return distance + unlikelyPenalty;
}

let lastWords: { name: string; source: Written['source']; words: Set<string> } | undefined;

function wordsBesides({ name, source }: Written): Set<string> {
  // One failure asks about one name many times.
  if (lastWords?.name !== name || lastWords.source !== source) {
    const identifiers = new Set(withoutComments(source.path, source.text).match(/[\p{L}\p{N}_$]+/gu));
    identifiers.delete(name);
    lastWords = { name, source, words: new Set([...identifiers].flatMap(splitWords)) };
  }
  return lastWords.words;
}
