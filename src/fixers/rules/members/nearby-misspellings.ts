import { lookupsIn, lookupsNamed, renameLookup, type Lookup } from '../code/lookups';
import { replaceNode } from '../code/node-edits';
import { lettersOf } from '../code/syntax';
import { codeOf, identityOf } from '../code/trees';
import { codesAround } from '../codes-around';
import type { Value } from '../flow/values';
import type { FileEdit, RuleFix, RuleInput } from '../rule';
import { closestName, type KnownName, type CloseName } from '../spelling/closest';
import { isDefined, keysInCode } from './defined-names';
import { siblingsOf, triesBoth } from './same-mistake';
import { shapeOf } from './shapes';

export interface Correction {
  readonly lookup: Lookup;
  readonly meant: string;
}

const mostSuspects = 150;

/**
 * Adds to a fix the misspellings near the failure that would fail nowhere, on any value whose every name the code shows.
 * `made` are the fix's own renamings: what they lead to could not be seen before.
 */
export async function withNearbyMisspellings(
  input: RuleInput,
  fix: RuleFix,
  made: readonly Correction[] = [],
): Promise<RuleFix> {
  const codes = await codesAround(input);
  const lookups = codes.flatMap(lookupsIn);
  const keys = new Set(codes.flatMap(keysInCode));
  const written = new Set(lookups.filter(({ isWrite }) => isWrite).map(({ name }) => name));
  const read = new Set(lookups.filter(({ isWrite }) => !isWrite).map(({ name }) => name));
  const corrected = new Map(made.map(({ lookup, meant }) => [identityOf(lookup.nameNode), meant]));
  const suspects = lookups
    .filter((lookup) => (lookup.isWrite ? !read.has(lookup.name) : isSilent(lookup) && !written.has(lookup.name)))
    .filter(({ name, nameNode }) => !keys.has(name) && !corrected.has(identityOf(nameNode)))
    .slice(0, mostSuspects)
    // In `a.b.c`, the correction of `b` shows what `c` is asked of.
    .sort((a, b) => a.nameNode.startIndex - b.nameNode.startIndex);
  const edits: FileEdit[] = [];
  const names = new Set<string>();
  for (const lookup of suspects) {
    const holders = await { ...input.flow, corrected }.holdersOf(lookup);
    const match = await misspellingOn(input, lookup, holders);
    if (!match || !(await isUnheardOf(input, lookup))) continue;
    const meant = match.candidate.name;
    const repaired = await repair(input, lookup, holders, match);
    if (repaired.length === 0) continue;
    edits.push(...repaired);
    names.add(`\`${lookup.name}\``);
    corrected.set(identityOf(lookup.nameNode), meant);
  }
  if (edits.length === 0) return fix;
  return {
    ...fix,
    rootCause: `${fix.rootCause} The typo in ${[...names].join(', ')} raises no error, and is fixed too.`,
    edits: [...fix.edits, ...edits],
  };
}

const isSilent = ({ node, form, call }: Lookup): boolean =>
  codeOf(node).isPython
    ? !call && (form === 'call' || form === 'test')
    : !call || call.node.text.startsWith('?.', node.text.length);

/** The one name that every holder has in place of the lookup's. */
async function misspellingOn(
  { flow }: RuleInput,
  lookup: Lookup,
  holders: readonly Value[],
): Promise<CloseName<KnownName> | undefined> {
  const use = { name: lookup.name, role: 'value', source: codeOf(lookup.node).file } as const;
  let found: CloseName<KnownName> | undefined;
  for (const holder of holders) {
    // A name taken out of a `require` is an import, which has rules of its own.
    const isExport = holder.kind === 'module' && lookup.form !== 'pattern';
    if (!isExport && !/^(?:mapping|instance|list|text)$/.test(holder.kind)) return undefined;
    const { names, complete } = await shapeOf(flow, holder, lookup);
    const others = names.filter(({ name }) => !lookup.isWrite || name !== lookup.name);
    const match = complete ? closestName(use, others) : undefined;
    if (!match || (found && found.candidate.name !== match.candidate.name)) return undefined;
    found = match;
  }
  if (!found) return undefined;
  // Code that asks one variable for both styles may allow for two formats.
  const meant = found.candidate.name;
  const asksBoth = found.kind === 'style' && siblingsOf(lookup).some(({ name }) => name === meant);
  return asksBoth || triesBoth(lookup, meant) ? undefined : found;
}

/** Whether nothing in the project sets the name that is read, or reads the one that is set. */
async function isUnheardOf(input: RuleInput, { node, name, isWrite }: Lookup): Promise<boolean> {
  const codes = await input.flow.trees.mentioning(codeOf(node), name);
  return isWrite
    ? codes.every((code) => lookupsNamed(code, name).every((other) => other.isWrite))
    : !(await isDefined(input, codeOf(node), name));
}

async function repair(
  { flow }: RuleInput,
  lookup: Lookup,
  holders: readonly Value[],
  match: CloseName<KnownName>,
): Promise<FileEdit[]> {
  const meant = match.candidate.name;
  // A function names its options, so the misspelling is in the literal that a caller gives it.
  const keys = holders.flatMap((holder) => (holder.kind === 'mapping' && holder.entries.get(meant)?.key) || []);
  const isOption =
    keys.length === holders.length &&
    keys.every((key) => key.parent?.type === 'pair' && /^argument/.test(key.parent.parent?.parent?.type ?? ''));
  if (isOption && (match.kind === 'style' || match.kind === 'reversed')) {
    const codes = await flow.trees.mentioning(codeOf(lookup.node), meant);
    if (codes.every((code) => lookupsNamed(code, meant).length === 0))
      return keys.map((key) => replaceNode(lettersOf(key), lookup.name));
  }
  return match.kind === 'typo' || (match.kind === 'style' && !lookup.isWrite) ? [renameLookup(lookup, meant)] : [];
}
