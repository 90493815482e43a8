import { isTestPath } from '../../system/test-paths';
import { escapeRegExp, linesOf } from '../../system/text';
import type { Codebase } from '../code/codebase';
import type { Spot } from '../selection/place-frames';
import { readTerms, TermFinder } from './terms';

const mostHits = 6;
const linesKeptPerFile = 40;

/** For a failure with no frames: the lines that share the most, and the rarest, of its identifiers. */
export async function findLikelyLines(codebase: Codebase, text: string): Promise<Spot[]> {
  const terms = readTerms([text, 1]);
  const finder = new TermFinder(terms);
  if (terms.size === 0) return [];
  const anyTerm = new RegExp([...terms.keys()].map((term) => escapeRegExp(term.replace(/y$/, ''))).join('|'), 'iu');
  const lines: (Spot & { found: string[]; bonus: number })[] = [];
  const filesWith = new Map<string, Set<string>>();
  for await (const { path, text: source } of codebase.texts.nearest('')) {
    const isTest = isTestPath(path);
    const inFile = linesOf(source).flatMap((line, index) => {
      const found = anyTerm.test(line) ? [...finder.termsIn(line.slice(0, 500))] : [];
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
  const hits: Spot[] = [];
  for (const { path, line, score } of scored) {
    if (hits.length === mostHits || score < (scored[0]?.score ?? 0) / 4) break;
    if (!hits.some((hit) => hit.path === path && Math.abs(hit.line - line) < 3)) hits.push({ path, line });
  }
  return hits;
}
