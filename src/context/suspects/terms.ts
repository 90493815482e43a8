import type { Codebase } from '../code/codebase';
import { identifiersIn, splitWords } from '../code/words';
import { textAt, type Unit } from './units';

/** What to look for, each with a weight. A term is an identifier as spelt, or the stem of a word. */
export type Terms = ReadonlyMap<string, number>;

const mostTerms = 60;
const plainWords = new Set(
  `the and for not but with when that this from into has have had was were are does did doesn don can cannot could should
  would will get gets got its any all out one off too very only just then than there what which why how after before
  instead always never sometimes wrong error errors exception fail fails failed failure crash crashes bug broken work
  works return returns returned function method object attribute property properties defined undefined null none name
  type value expected reading read call called calling test tests assert assertion expect equal equals self def const
  var let true false actual received`.split(/\s+/),
);

const stem = (word: string): string =>
  word
    .toLowerCase()
    .replace(/(?<=\p{L}{2})ies$/u, 'y')
    .replace(/(?<=\p{L}{3})(?:ing|ed|es|e|(?<!s)s)$/u, '')
    .replace(/(?<=\p{L}{2})([^aeiou])\1$/u, '$1');

/** Each text comes with its own weight. Names that are quoted or spelt like code count for more than prose. */
export function readTerms(...texts: (readonly [text: string, weight: number])[]): Terms {
  const terms = new Map<string, number>();
  const add = (term: string, weight: number): void => void terms.set(term, Math.max(weight, terms.get(term) ?? 0));
  for (const [text, weight] of texts) {
    for (const [token = '', before, word = '', after] of text
      .slice(0, 4_000)
      .matchAll(/(['"`.])?([\p{L}_$][\p{L}\p{N}_$]*)(\()?/gu)) {
      const isCode = before !== undefined || after !== undefined || splitWords(word).length > 1;
      if (token.length < 3 || (!isCode && plainWords.has(word.toLowerCase()))) continue;
      if (isCode) add(word, 3 * weight);
      for (const part of splitWords(word)) if (part.length > 2 && !plainWords.has(part)) add(stem(part), weight);
    }
  }
  return new Map([...terms].sort((a, b) => b[1] - a[1]).slice(0, mostTerms));
}

/** Finds which of some terms a text holds. */
export class TermFinder {
  private readonly known = new Map<string, string[]>();

  constructor(readonly terms: Terms) {}

  termsIn(text: string): Set<string> {
    const found = new Set<string>();
    for (const name of identifiersIn(text)) {
      const own = this.known.get(name) ?? [name, ...splitWords(name).map(stem)].filter((term) => this.terms.has(term));
      this.known.set(name, own);
      for (const term of own) found.add(term);
    }
    return found;
  }

  /** For each group, the weight of its terms. A term that many groups hold counts for little. */
  weigh(groups: readonly ReadonlySet<string>[]): (found: Iterable<string>) => number {
    const holders = new Map<string, number>();
    for (const group of groups) for (const term of group) holders.set(term, (holders.get(term) ?? 0) + 1);
    const weight = (term: string): number =>
      (this.terms.get(term) ?? 0) * Math.log(1 + groups.length / (holders.get(term) ?? 1));
    return (found) => [...found].reduce((sum, term) => sum + weight(term), 0);
  }
}

/** The source files that share the most, and the rarest, of the terms. */
export async function filesWithTerms(
  codebase: Codebase,
  finder: TermFinder,
  near: string,
  isWanted: (file: string) => boolean,
): Promise<string[]> {
  if (finder.terms.size === 0) return [];
  const files: { path: string; found: Set<string>; size: number }[] = [];
  for await (const { path, text } of codebase.texts.nearest(near)) {
    if (isWanted(path)) files.push({ path, found: finder.termsIn(text), size: text.length });
  }
  const weigh = finder.weigh(files.map(({ found }) => found));
  return files
    .map(({ path, found, size }) => ({
      path,
      score: (weigh(found) + 2 * weigh(finder.termsIn(path))) / Math.log(size + 1000),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ path }) => path);
}

/** How well each unit fits the terms, with the best as 1. Its name counts most, then its class's and its file's. */
export function fitToTerms(units: readonly Unit[], finder: TermFinder): Map<Unit, number> {
  const bodies = units.map(({ file, lines }) => finder.termsIn(lines.map((line) => textAt(file, line)).join('\n')));
  const weigh = finder.weigh(bodies);
  const scores = units.map(({ file, definition, lines }, index) => {
    const own = weigh(finder.termsIn(definition?.names.join(' ') ?? ''));
    const around = weigh(finder.termsIn(`${definition?.parent?.names.join(' ') ?? ''} ${file.path.split('/').at(-1)}`));
    return weigh(bodies[index] ?? []) / (1 + Math.log(1 + lines.length / 30)) + own + around / 2;
  });
  const best = scores.reduce((most, score) => Math.max(most, score), 1e-9);
  return new Map(units.map((unit, index) => [unit, (scores[index] ?? 0) / best]));
}
