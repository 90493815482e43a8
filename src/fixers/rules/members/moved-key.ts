import { childrenOf, field } from '../../../languages/nodes';
import { splitWords } from '../../../context/code/words';
import type { RecordedValue } from '../../../failures/recording';
import { distinctBy } from '../../../system/lists';
import type { Lookup } from '../code/lookups';
import { insertAfter, replaceNode } from '../code/node-edits';
import { identifierPattern, plainText, statementOf } from '../code/syntax';
import { codeOf, identityOf } from '../code/trees';
import { declaredEntries } from '../flow/members';
import { ofKind, type Flow, type Mapping, type Value } from '../flow/values';
import type { FileEdit, RuleAnswer, RuleInput } from '../rule';
import { isQualifier } from '../spelling/renaming';
import { nameSet } from '../spelling/vocabulary';
import { inPlaces } from '../wording';
import type { Candidates } from './candidates';
import type { Miss } from './find-miss';
import { hasName } from './members';
import { sameMistakes, siblingsOf } from './same-mistake';

interface Nested {
  readonly path: readonly string[];
  readonly keys: readonly string[];
}

const deepest = 3;
const mostKeys = 20;
/** Nearly everything has these, so an inner one is usually that of another thing: the customer's id is not the order's. */
const commonKeys = nameSet('id name type title status date description url');
const envelopes = nameSet(
  'data attributes attrs profile meta metadata details info fields properties result payload body settings config options',
);

/** A key that is not in a mapping, but in one that it holds. `hasRival`: a key beside it may be meant too. */
export async function movedKey(
  input: RuleInput,
  miss: Miss,
  candidates: Candidates,
  hasRival: boolean,
): Promise<RuleAnswer> {
  const { lookup, recorded, isIndirect } = miss;
  const { name } = lookup;
  if (isIndirect || (codeOf(lookup.node).isPython && lookup.space !== 'key')) return undefined;
  // Where some of the values have the key, the lookup is right for them.
  if (ofKind(await input.flow.holdersOf(lookup), 'mapping').some(({ entries }) => entries.has(name))) return undefined;
  const all = [
    ...(recorded ? nestedInRecorded(recorded, []) : []),
    ...(await nestedIn(input.flow, candidates.holders, [])),
  ];
  const holding = all.filter(({ keys }) => keys.includes(name));
  const homes = distinctBy(holding, ({ path }) => path.join('.'));
  const changes = [];
  let isPartial = false;
  for (const { path, keys } of homes.slice(0, 5)) {
    const mistake = { lookup, candidates, meant: path[0] ?? '', isTypo: false, isMoved: true };
    const same = await sameMistakes(input, mistake);
    const isMovedToo = (other: Lookup): boolean =>
      other.name !== name &&
      keys.includes(other.name) &&
      !hasName(candidates, other.name) &&
      all.every((home) => !home.keys.includes(other.name) || home.path.join('.') === path.join('.'));
    isPartial ||= !same.every(isOnValue);
    const found = [...same.filter(isOnValue), ...same.slice(0, 10).flatMap(siblingsOf).filter(isMovedToo)];
    // The keys that moved with it may be read elsewhere, with a default that hides their absence.
    for (const key of homes.length === 1 ? keys.filter((other) => !commonKeys.has(other)).slice(0, mostKeys) : []) {
      const sought = { ...lookup, name: key };
      if (!isMovedToo(sought)) continue;
      const others = (await sameMistakes(input, { ...mistake, lookup: sought })).slice(1);
      if (!others.some(({ isWrite }) => isWrite)) found.push(...others.filter(isOnValue));
    }
    const lookups = distinctBy(found, ({ node }) => identityOf(node));
    if (lookups.some(({ isWrite }) => isWrite)) return undefined;
    changes.push({
      label: `Look in \`${path.join('.')}\``,
      edits: lookups.map((item) => descend(item, path, lookups)),
    });
  }
  return weighHomes(lookup, homes, changes, { hasRival, isPartial });
}

/** The fix, if the key has one home and means the same there. `isPartial`: some of its uses cannot be changed. */
function weighHomes(
  lookup: Lookup,
  homes: readonly Nested[],
  changes: readonly { label: string; edits: FileEdit[] }[],
  { hasRival, isPartial }: { hasRival: boolean; isPartial: boolean },
): RuleAnswer {
  const { name } = lookup;
  const [home, another] = homes;
  const [change] = changes;
  if (!home || !change) return undefined;
  const words = home.path.flatMap(splitWords);
  const isMentioned = words.every((word) => splitWords(statementOf(lookup.node).text).includes(word));
  const isOtherThing =
    words.some(isQualifier) || (commonKeys.has(name) && !home.path.every((key) => envelopes.has(key)));
  const places = homes.map(({ path }) => `\`${path.join('.')}\``).join(' and ');
  if (isPartial)
    return {
      rootCause: `The key \`${name}\` is inside ${places}, but is also passed as a string, which cannot be changed the same way.`,
      choices: changes,
    };
  if (another ?? (hasRival || (isOtherThing && !isMentioned)))
    return {
      rootCause: `The key \`${name}\` is only inside ${places}, where it may mean something else.`,
      choices: changes,
    };
  return {
    rootCause: `The key \`${name}\` is inside ${places}, so the lookup must go through that${inPlaces(change.edits.length)}.`,
    edits: change.edits,
  };
}

/** A text that is given to `itemgetter`, or kept in a variable, has no place for a path of keys. */
const isOnValue = ({ node }: Lookup): boolean => plainText(node) === undefined;

/** The keys of a mapping, or of a TypeScript interface. */
function entriesOf(flow: Flow, holder: Value): Mapping['entries'][] {
  if (holder.kind === 'mapping') return [holder.entries];
  const isInterface = holder.kind === 'instance' && holder.node.type === 'interface_declaration';
  return isInterface ? [declaredEntries(flow, field(holder.node, 'body'))] : [];
}

async function nestedIn(flow: Flow, holders: readonly Value[], path: readonly string[]): Promise<Nested[]> {
  const found: Nested[] = [];
  for (const entries of holders.flatMap((holder) => entriesOf(flow, holder)).slice(0, 3)) {
    if (path.length > 0) found.push({ path, keys: [...entries.keys()] });
    for (const [key, { values }] of path.length < deepest ? [...entries].slice(0, 100) : [])
      found.push(...(await nestedIn(flow, await values(), [...path, key])));
  }
  return found;
}

function nestedInRecorded(value: RecordedValue, path: readonly string[]): Nested[] {
  if (!value.keys || value.kind === 'sequence') return [];
  const inner = (value.children ?? []).flatMap((child) => nestedInRecorded(child, [...path, child.name]));
  return path.length > 0 ? [{ path, keys: value.keys }, ...inner] : inner;
}

function descend(
  { node, receiver, nameNode, form }: Lookup,
  path: readonly string[],
  all: readonly Lookup[],
): FileEdit {
  const isDotted = form === 'dot' || form === 'pattern';
  const quote = isDotted ? "'" : nameNode.text.charAt(0);
  const steps = path
    .map((key) => (isDotted && identifierPattern.test(key) ? `.${key}` : `[${quote}${key}${quote}]`))
    .join('');
  if (form !== 'pattern') return insertAfter(receiver, steps);
  const source = receiver.parent?.type === 'variable_declarator' ? field(receiver.parent, 'value') : undefined;
  const isWhole = childrenOf(receiver).length === all.filter((other) => other.receiver.id === receiver.id).length;
  if (source && isWhole && source.type !== 'await_expression') return insertAfter(source, steps);
  const entry = node.parent?.type === 'object_assignment_pattern' ? node.parent : node;
  return replaceNode(
    entry,
    path.reduceRight((inner, key) => `${identifierPattern.test(key) ? key : `'${key}'`}: { ${inner} }`, entry.text),
  );
}
