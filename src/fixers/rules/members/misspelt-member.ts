import { isField } from '../../../languages/nodes';
import { splitWords } from '../../../context/code/words';
import { renameLookup, type Lookup } from '../code/lookups';
import { replaceNode } from '../code/node-edits';
import { definedName, isWholeStatement, lastName, lettersOf } from '../code/syntax';
import { codeOf } from '../code/trees';
import { lookUp } from '../flow/members';
import { isKnown, ofKind, originOf, type Value } from '../flow/values';
import { correctDefinition } from '../project-names';
import { suggestedName, type Rule, type RuleAnswer, type RuleFix, type RuleInput } from '../rule';
import { closestName, type KnownName, type CloseName, type Written } from '../spelling/closest';
import { isRealWord } from '../spelling/vocabulary';
import { isPlainMisspelling, meantName, nearNames } from '../spelling/meant-name';
import { describeMatch, offerNames } from '../wording';
import { candidatesFor, type Candidates } from './candidates';
import { configOption } from './config-option';
import { missesOf, type Miss } from './find-miss';
import { isDefined } from './defined-names';
import { hasName } from './members';
import { movedKey } from './moved-key';
import { withNearbyMisspellings } from './nearby-misspellings';
import { sameMistakes } from './same-mistake';
import { shapesOf } from './shapes';
import { siblingMisspellings } from './sibling-misspellings';

const mostMisses = 6;

/** A missing attribute, method, property or key that stands for one that its object has. */
export const misspeltMember: Rule = async (input) => {
  const setting = await configOption(input);
  if (setting) return setting;
  let doubt: RuleAnswer;
  for (const miss of (await missesOf(input)).slice(0, mostMisses)) {
    // An unset variable is the environment's fault.
    if (/\benv(?:iron)?$/.test(miss.lookup.receiver.text) && !miss.holders.some(({ kind }) => kind === 'mapping'))
      continue;
    // A name taken out of a `require` is an import, which has rules of its own.
    if (miss.lookup.form === 'pattern' && miss.holders.some(({ kind }) => kind === 'module')) continue;
    const answer = await repair(input, miss);
    if (answer && !('choices' in answer)) return answer;
    // A key that comes through a variable may be data, which no run can settle.
    doubt ??= answer && miss.isIndirect ? { ...answer, problem: undefined } : answer;
  }
  return doubt;
};

async function repair(input: RuleInput, miss: Miss): Promise<RuleAnswer> {
  const { lookup } = miss;
  const { name, receiver } = lookup;
  const candidates = await candidatesFor(input, miss);
  const use = useOf(lookup, candidates);
  const isInside = /^(?:self|cls|this)$/.test(receiver.text) || lookup.space === 'key';
  const reachable = candidates.names.filter((other) => isInside || /^[_#]/.test(other.name) === /^[_#]/.test(name));
  // A typo that is also assigned somewhere is still a typo.
  const others = reachable.filter((other) => other.name !== name);
  const typo = closestName(use, others);
  const isOnlyAssigned = typo?.kind === 'typo' && candidates.holders.some(({ kind }) => kind === 'instance');
  const match = isOnlyAssigned ? typo : meantName(use, reachable);

  const moved =
    match && isPlainMisspelling(match) ? undefined : await movedKey(input, miss, candidates, match !== undefined);
  if (moved) return 'choices' in moved ? moved : withNearbyMisspellings(input, moved);
  const fix =
    match && (await isSound(input, miss, candidates, match))
      ? await correct(input, miss, candidates, match)
      : undefined;
  if (fix) return fix;
  if (candidates.isGuess || others.length < reachable.length) return undefined;
  return offerNames(describeLack(miss), name, nearNames(use, reachable), async (meant) => {
    const same = miss.isIndirect ? [lookup] : await sameMistakes(input, { lookup, candidates, meant, isTypo: false });
    return same.map((other) => renameLookup(other, meant));
  });
}

function useOf(lookup: Lookup, candidates: Candidates): Written {
  const { name, receiver, call } = lookup;
  const classes = candidates.holders.flatMap((holder) =>
    holder.kind === 'instance' ? (definedName(holder.node) ?? []) : [],
  );
  return {
    name,
    role: call ? 'call' : 'value',
    source: codeOf(lookup.node).file,
    context: [lookup.form === 'pattern' ? '' : lastName(receiver), ...classes],
    isResultUnused: isWholeStatement(call?.node),
    argumentNames: call && [...call.positional.map(lastName), ...call.keywords.keys()],
  };
}

function describeLack({ lookup, owner, isIndirect }: Miss): string {
  const subject = owner ?? (lookup.form === 'pattern' || isIndirect ? '' : lookup.receiver.text);
  const what = `${lookup.space === 'key' ? 'key ' : ''}\`${lookup.name}\``;
  return /^[\w$.]{1,60}$/.test(subject) ? `\`${subject}\` has no ${what}` : `There is no ${what}`;
}

async function isSound(
  input: RuleInput,
  miss: Miss,
  candidates: Candidates,
  match: CloseName<KnownName>,
): Promise<boolean> {
  const { flow } = input;
  const { lookup } = miss;
  if (mayBeOtherData(miss, match)) return false;
  const isSuggested = match.candidate.name === suggestedName(input.failure);
  if (!candidates.complete && !isSuggested && !standsOut(miss, candidates, match)) return false;
  const values = await lookUp(flow, candidates.holders, { ...lookup, name: match.candidate.name });
  if (isOtherSort(lookup, match, values)) return false;
  // When the project defines the name, the fault is more likely the object, or a missing export.
  const isModule = candidates.holders.some((holder) => holder.kind === 'module');
  if (!isModule && !candidates.isGuess && (isPlainMisspelling(match) || match.kind === 'reversed' || !lookup.call))
    return true;
  return !(await isDefined(input, codeOf(lookup.node), lookup.name));
}

/** Keys may be people's names or codes, where one letter makes another thing: `Jon` and `John`. */
function mayBeOtherData({ lookup, isIndirect }: Miss, match: CloseName<KnownName>): boolean {
  const { kind, candidate, cost } = match;
  const { name } = candidate;
  if (isIndirect && !isPlainMisspelling(match)) return true;
  const isData = isIndirect ?? lookup.space === 'key';
  const isNameOrCode = /^\p{Lu}\p{Ll}+$|\d/u.test(name) && !splitWords(name).every((word) => isRealWord(word));
  return isData && kind === 'typo' && cost > 0.5 && isNameOrCode;
}

/** With members unseen, only a clear misspelling will do: `save` may be missing for other reasons than `saves`. */
function standsOut({ lookup, owner }: Miss, candidates: Candidates, match: CloseName<KnownName>): boolean {
  const { kind, candidate } = match;
  if (isPlainMisspelling(match) || kind === 'reversed') return true;
  if (candidate.builtIn) return kind === 'plural' && lookup.call !== undefined;
  return owner === 'Namespace' || (!candidates.isGuess && candidates.holders.length > 0 && kind !== 'renamed');
}

/** Whether the near name's `values` are not what the lookup asks for. */
function isOtherSort(lookup: Lookup, { kind, candidate }: CloseName<KnownName>, values: readonly Value[]): boolean {
  const has = (sort: Value['kind']): boolean => values.some((value) => value.kind === sort);
  // `admin.name` asks for an object, which the flag `is_admin` is not.
  if (kind === 'renamed')
    return (!lookup.call && has('function')) || (/^is[_A-Z]/.test(candidate.name) && isField(lookup.node, 'object'));
  if (kind !== 'plural' || lookup.call) return false;
  // One tag is no list of tags, yet both can be looped over and printed.
  if (lookup.name.length > candidate.name.length) return has('text');
  const { parent } = lookup.node;
  const isPrinted = /^(?:interpolation|template_substitution|binary_\w+|argument_list|arguments)$/.test(
    parent?.type ?? '',
  );
  return isPrinted && has('list') && !/^len\(/.test(parent?.parent?.text ?? '');
}

async function correct(
  input: RuleInput,
  miss: Miss,
  candidates: Candidates,
  match: CloseName<KnownName>,
): Promise<RuleAnswer> {
  const { lookup } = miss;
  const meant = match.candidate.name;
  const isOdd = await isOddOneOut(input, miss, candidates);
  if (match.kind === 'reversed' || isOdd) {
    const atSource =
      isPlainMisspelling(match) || match.kind === 'reversed'
        ? await correctSource(input, miss, candidates, meant)
        : undefined;
    // A data file or a library keeps its spelling, however odd.
    const isFixed = candidates.holders.some(
      (holder) => holder.kind === 'mapping' && holder.entries.has(meant) && !holder.entries.get(meant)?.key,
    );
    if (atSource) return withNearbyMisspellings(input, atSource, [{ lookup, meant: lookup.name }]);
    if (isOdd || !isFixed) return undefined;
  }
  const isTypo = match.kind === 'typo';
  const same = await sameMistakes(input, { lookup, candidates, meant, isTypo, isIndirect: miss.isIndirect });
  if (!isPlainMisspelling(match) && same.some(({ isWrite }) => isWrite && !lookup.isWrite)) return undefined;
  const silent = miss.isIndirect || !candidates.complete ? [] : await siblingMisspellings(input, same, candidates);
  const also = [...new Set(silent.map((misspelling) => `\`${misspelling.lookup.name}\``))].join(', ');
  const made = [...same.map((other) => ({ lookup: other, meant })), ...silent];
  const rootCause = `${describeLack(miss)}: ${describeMatch(match, same.length)}${also && ` The same goes for ${also}.`}`;
  return withNearbyMisspellings(
    input,
    { rootCause, edits: made.map((misspelling) => renameLookup(misspelling.lookup, misspelling.meant)) },
    made,
  );
}

/** Whether the same lookup succeeds on other values that reach it. Then the value that failed is what is wrong. */
async function isOddOneOut(
  { flow }: RuleInput,
  { lookup, isIndirect, owner }: Miss,
  { holders }: Candidates,
): Promise<boolean> {
  if (isIndirect || (owner !== undefined && holders.length === 0)) return false;
  const failed = new Set(holders.filter(({ kind }) => kind !== 'mapping').map(originOf));
  const others = (await flow.holdersOf(lookup)).filter((holder) => isKnown(holder) && !failed.has(originOf(holder)));
  return (await shapesOf(flow, others, lookup)).some((shape) => hasName(shape, lookup.name));
}

/** Corrects the name where it is defined. */
async function correctSource(
  input: RuleInput,
  { lookup }: Miss,
  { holders }: Candidates,
  misspelt: string,
): Promise<RuleFix | undefined> {
  const keys = ofKind(holders, 'mapping').flatMap(({ entries }) =>
    entries.has(lookup.name) ? [] : (entries.get(misspelt)?.key ?? []),
  );
  const [key] = keys;
  if (!key)
    return holders.some(({ kind }) => kind === 'mapping')
      ? undefined
      : correctDefinition(input.codebase, codeOf(lookup.node).file, misspelt, lookup.name);
  const candidates = { names: [], complete: true, isGuess: false, holders };
  const readers = await sameMistakes(input, {
    lookup: { ...lookup, name: misspelt },
    candidates,
    meant: lookup.name,
    isTypo: true,
  });
  return {
    rootCause: `The key \`${lookup.name}\` is written as \`${misspelt}\` where ${codeOf(key).file.path} sets it, so it is not found.`,
    edits: [
      ...keys.map((node) =>
        replaceNode(lettersOf(node), node.type.startsWith('shorthand') ? `${lookup.name}: ${misspelt}` : lookup.name),
      ),
      ...readers.slice(1).map((reader) => renameLookup(reader, lookup.name)),
    ],
  };
}
