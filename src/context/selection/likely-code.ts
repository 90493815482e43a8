import type { Codebase } from '../code/codebase';
import { splitLines } from '../files/read';
import { readSources } from '../files/search';
import { splitWords } from '../code/words';

export interface Hit {
  readonly path: string;
  readonly line: number;
}

const mostTerms = 24;
const mostHits = 6;
const linesKeptPerFile = 40;
const plainWords = new Set(
  `the and for not but with when that this from into has have had was were are does did doesn don can cannot could should
  would will get gets got its any all out one off too very only just then than there what which why how after before
  instead always never sometimes wrong error errors exception fail fails failed failure crash crashes bug broken work
  works return returns returned function method object attribute property properties defined undefined null none name
  type value expected reading read call called calling`.split(/\s+/),
);

const stem = (word: string): string => word.toLowerCase().replace(/(?<=\p{L}{3})(?:ing|ed|es|e|s)$/u, '');

/** What to look for, with a weight: names that are quoted or spelt like code count for more than prose. */
function readTerms(text: string): Map<string, number> {
  const terms = new Map<string, number>();
  for (const [token = '', before, word = '', after] of text
    .slice(0, 4_000)
    .matchAll(/(['"`.])?([\p{L}_$][\p{L}\p{N}_$]*)(\()?/gu)) {
    const isCode = before !== undefined || after !== undefined || splitWords(word).length > 1;
    if (token.length < 3 || (!isCode && plainWords.has(word.toLowerCase()))) continue;
    if (isCode) terms.set(word, 3);
    for (const part of splitWords(word).filter((item) => item.length > 2 && !plainWords.has(item))) {
      if (!terms.has(stem(part))) terms.set(stem(part), 1);
    }
  }
  return new Map([...terms].sort((a, b) => b[1] - a[1]).slice(0, mostTerms));
}

function termsInLine(line: string, terms: ReadonlyMap<string, number>): string[] {
  const identifiers = line.slice(0, 500).match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];
  const spellings = identifiers.flatMap((name) => [name, ...splitWords(name).map(stem)]);
  return [...new Set(spellings)].filter((spelling) => terms.has(spelling));
}

/** For a failure with no frames: the lines that share the most, and the rarest, of its identifiers. */
export async function findLikelyLines(codebase: Codebase, text: string): Promise<Hit[]> {
  const terms = readTerms(text);
  if (terms.size === 0) return [];
  const anyTerm = new RegExp([...terms.keys()].join('|').replaceAll('$', '\\$'), 'iu');
  const lines: (Hit & { found: string[]; bonus: number })[] = [];
  const filesWith = new Map<string, Set<string>>();
  for await (const { path, text: source } of readSources(codebase.project, '', codebase.signal)) {
    const isTest = /(?:^|[/._-])(?:tests?|spec)[/._-]/i.test(path);
    const inFile = splitLines(source).flatMap((line, index) => {
      const found = anyTerm.test(line) ? termsInLine(line, terms) : [];
      const defines = /\b(?:def|function|func|fn|class|raise|throw)\b/.test(line);
      const isImport = /^\s*(?:import|from|use)\s|\brequire\(|^module\.exports/.test(line);
      const bonus = (defines ? 1.5 : 1) * (isTest ? 0.6 : 1) * (isImport ? 0.3 : 1);
      return found.length === 0 ? [] : [{ path, line: index + 1, found, bonus }];
    });
    for (const term of inFile.flatMap(({ found }) => found))
      filesWith.set(term, (filesWith.get(term) ?? new Set()).add(path));
    lines.push(...inFile.sort((a, b) => b.found.length - a.found.length).slice(0, linesKeptPerFile));
  }
  const weight = (term: string): number => (terms.get(term) ?? 0) / Math.sqrt(filesWith.get(term)?.size ?? 1);
  const scored = lines
    .map((hit) => ({ ...hit, score: hit.bonus * hit.found.reduce((sum, term) => sum + weight(term), 0) }))
    .sort((a, b) => b.score - a.score);
  const hits: Hit[] = [];
  for (const { path, line, score } of scored) {
    if (hits.length === mostHits || score < (scored[0]?.score ?? 0) / 4) break;
    if (!hits.some((hit) => hit.path === path && Math.abs(hit.line - line) < 3)) hits.push({ path, line });
  }
  return hits;
}
