import { splitWords } from '../../../context/code/words';
import { distinctBy } from '../../../system/lists';
import { lookupsIn, type Lookup } from '../code/lookups';
import { statementOf } from '../code/syntax';
import { codeOf, identityOf } from '../code/trees';
import { codesAround } from '../codes-around';
import type { RuleInput } from '../rule';
import { closestName } from '../spelling/closest';
import { isPlainMisspelling } from '../spelling/meant-name';
import type { Candidates } from './candidates';
import { hasName } from './members';
import type { Correction } from './nearby-misspellings';
import { sameMistakes, siblingsOf } from './same-mistake';

/**
 * Misspellings in other names of the same value, which would never fail: `.get("tax_rate", 0)` beside `taxRate`.
 * `same` starts with the lookup that failed.
 */
export async function siblingMisspellings(
  input: RuleInput,
  same: readonly Lookup[],
  candidates: Candidates,
): Promise<Correction[]> {
  const [failed] = same;
  if (!failed) return [];
  const siblings = same.slice(0, 10).flatMap(siblingsOf);
  // A value of the project's is handed to other functions and files, which a built-in one's names say nothing of.
  const own = candidates.names.filter(({ builtIn }) => !builtIn);
  const farther = own.length > 0 ? (await codesAround(input)).flatMap(lookupsIn) : [];
  const suspects = [...siblings, ...farther].filter((item) => item.space === failed.space && isSilent(item, failed));
  const seen = new Set([failed.name]);
  const misspellings: Correction[] = [];
  for (const suspect of suspects) {
    const { name } = suspect;
    if (seen.has(name)) continue;
    seen.add(name);
    const written = { name, role: 'value', source: codeOf(suspect.node).file } as const;
    const match = closestName(written, siblings.includes(suspect) ? candidates.names : own);
    // Of several words, `Unit Price` and `unit_price` are not a class and its instance.
    const isRecased = match?.kind === 'capital' && !match.candidate.callable && splitWords(name).length > 1;
    if (!match || !(isPlainMisspelling(match) || isRecased) || hasName(candidates, name)) continue;
    const meant = match.candidate.name;
    const others = await sameMistakes(input, { lookup: { ...failed, name }, candidates, meant, isTypo: false });
    const found = [...siblings.filter((other) => other.name === name), ...others.slice(1)];
    const lookups = distinctBy(found, ({ nameNode }) => identityOf(nameNode));
    if (lookups.some(({ isWrite }) => isWrite)) continue;
    misspellings.push(...lookups.map((lookup) => ({ lookup, meant })));
  }
  return misspellings;
}

function isSilent({ node, form, call }: Lookup, failed: Lookup): boolean {
  // A second wrong key in the failing statement may fail in the same words, or on an earlier line, and so look like no progress.
  const isBeside = node.tree === failed.node.tree && statementOf(node).id === statementOf(failed.node).id;
  return !call && !(codeOf(node).isPython && (form === 'dot' || (form === 'index' && !isBeside)));
}
