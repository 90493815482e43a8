import { filterAsync } from '../../../system/lists';
import { lookupsIn, lookupsNamed, subjectOf, type Lookup } from '../code/lookups';
import { functionAround, statementOf } from '../code/syntax';
import { codeOf, occurrenceOf } from '../code/trees';
import { isKnown, originOf } from '../flow/values';
import type { RuleInput } from '../rule';
import { scopeOf } from '../scopes/scopes';
import type { Candidates } from './candidates';
import { indirectKeys } from './indirect-keys';
import { isDefined } from './defined-names';
import { hasName, joinMembers } from './members';
import { shapesOf } from './shapes';

const mostLookups = 300;

export interface Mistake {
  readonly lookup: Lookup;
  readonly candidates: Candidates;
  /** A name that a value must have to share the mistake. */
  readonly meant: string;
  /** What was written is no word, so it is wrong wherever nothing defines it. */
  readonly isTypo: boolean;
  /** The name lives deeper in the same value, so it is no surprise that the project defines it. */
  readonly isMoved?: boolean;
  readonly isIndirect?: boolean;
}

/** Every lookup in the project that asks the same kind of value for the same absent name, silent ones too. */
export async function sameMistakes(input: RuleInput, mistake: Mistake): Promise<Lookup[]> {
  const { flow } = input;
  const { lookup: failed, candidates, meant, isTypo, isMoved, isIndirect } = mistake;
  const { name } = failed;
  const codes = await flow.trees.mentioning(codeOf(failed.node), name);
  const origins = new Set(candidates.holders.map(originOf));
  let defined: Promise<boolean> | undefined;
  const isSame = async (lookup: Lookup): Promise<boolean> => {
    if (!isTypo && triesBoth(lookup, meant)) return false;
    const holders = (await flow.holdersOf(lookup)).filter(isKnown);
    const shapes = await shapesOf(flow, holders, lookup);

    const isOurs = holders.map((holder) => origins.has(originOf(holder)) && (holder.kind !== 'library' || isTypo));
    if (shapes.some((shape, index) => !isOurs[index] && hasName(shape, name))) return false;
    if (isOurs.includes(true) || isSameVariable(lookup, failed)) return true;
    if (lookup.isWrite) return false;
    if (hasName(joinMembers(shapes), meant)) return true;
    if (shapes.some(({ names }) => names.length > 0) || holders.some(({ kind }) => kind === 'instance')) return false;
    const isInProject = await (defined ??= isDefined(input, codeOf(failed.node), name));
    if (isInProject && !isMoved) return false;
    if (!isInProject && isTypo) return true;
    const isLibrary = holders.some(({ kind }) => kind === 'library');
    return looksTheSame(mistake, lookup, isInProject, isLibrary);
  };
  const others = codes
    .flatMap((code) => lookupsNamed(code, name))
    .slice(0, mostLookups)
    .filter(({ space, nameNode }) => space === failed.space && !nameNode.equals(failed.nameNode));
  const same = [failed, ...(await filterAsync(others, isSame))];
  return [...same, ...(await indirectKeys(input, { lookup: failed, holders: candidates.holders, isIndirect }, same))];
}

/** Nothing shows what the value of `lookup` is, so this goes by its name and by what else is asked of it. */
function looksTheSame(
  { lookup: failed, candidates }: Mistake,
  lookup: Lookup,
  isInProject: boolean,
  isLibrary: boolean,
): boolean {
  const others = siblingsOf(lookup).filter((other) => other.name !== failed.name && other.name !== 'get');
  const isOuter = (other: Lookup): boolean => hasName(candidates, other.name);
  const hasSameName = lookup.receiver.text === failed.receiver.text;
  if (isInProject) return hasSameName && others.length > 0 && others.every(isOuter);
  if (isLibrary && !hasSameName) return false;
  return others.length === 0 ? hasSameName : others.some(isOuter);
}

/** The lookups on the same variable as `lookup`, in its file. */
export function siblingsOf(lookup: Lookup): Lookup[] {
  return lookupsIn(codeOf(lookup.node)).filter(
    (other) => other.space === lookup.space && isSameVariable(other, lookup),
  );
}

function isSameVariable(first: Lookup, second: Lookup): boolean {
  const [one, other] = [subjectOf(first), subjectOf(second)];
  if (one.tree !== other.tree || one.text !== other.text) return false;
  const [use, otherUse] = [one, other].map(occurrenceOf);
  if (!use || !otherUse) return functionAround(one)?.id === functionAround(other)?.id;
  return scopeOf(use.name, use.scope) === scopeOf(use.name, otherUse.scope);
}

/** `row.unit_price ?? row.unitPrice` allows for both spellings on purpose. */
export function triesBoth(lookup: Lookup, meant: string): boolean {
  const statement = statementOf(lookup.node);
  return (
    /\?\?|\|\||\bor\b|\belse\b|get\([^)]*,.*(?:get\(|\[)/.test(statement.text) &&
    lookupsNamed(codeOf(lookup.node), meant).some(
      (other) => other.receiver.text === lookup.receiver.text && statementOf(other.node).id === statement.id,
    )
  );
}
