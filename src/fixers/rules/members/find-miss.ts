import type { RecordedValue } from '../../../failures/recording';
import { nodeTypes } from '../../../languages';
import { field, holdsLine, spanOf } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { callsAtLine, callTaking } from '../code/calls';
import {
  computedAccesses,
  getterOf,
  lookupByText,
  lookupsNamed,
  readLookup,
  subjectOf,
  type NameUse,
  type Lookup,
  type Space,
} from '../code/lookups';
import { functionAround, nodesAtLine, ownNodes, plainText, statementOf } from '../code/syntax';
import { codeOf, nodeAt, occurrenceOf, sameVariable, type Code } from '../code/trees';
import { recordedValue } from '../flow/recorded';
import { itemsOf, ofKind, type Flow, type Value } from '../flow/values';
import { flowAtCrash, isPython, oncePerFailure, readMessage, type RuleInput } from '../rule';
import { isDefined } from './defined-names';
import { suspectsOf } from './suspects';

/** A lookup that found nothing, and what is known of the value that it was made on. */
export interface Miss {
  readonly lookup: Lookup;
  /** As the code shows it, for the call that failed. */
  readonly holders: readonly Value[];
  readonly recorded?: RecordedValue;
  /** The type or module, where the message names it. */
  readonly owner?: string;
  /** The mappings in which a wrapper, such as `__getattr__`, looks the name up. */
  readonly stores?: readonly { readonly holders: readonly Value[]; readonly recorded?: RecordedValue }[];
  /** The name is a text that reaches the lookup through a variable, so it may be data and not code. */
  readonly isIndirect?: boolean;
}

const attributeMessages = [
  /^(?:type object '(?<owner>[\w.]+)'|'(?<owner2>(?!NoneType)[\w.]+)' object|(?:partially initialized )?module '(?<owner3>[\w.]+)'(?: from '[^']*')?) has no attribute '(?<name>[^']+)'/,
  /Property '(?<name>[^']+)' does not exist on type '(?<owner>[^']+)'/,
];
const excessKey =
  /may only specify known properties, (?:but|and) '(?<key>[^']+)' does not exist in type '(?<owner>[^']+)'/;

/** The lookups that may have failed, likeliest first. In JavaScript they may lie far before the crash. */
export const missesOf = oncePerFailure(findMisses);

async function findMisses(input: RuleInput): Promise<Miss[]> {
  const { failure, file } = input;
  const message = readMessage(failure, [...attributeMessages, excessKey]);
  const owner = message.owner ?? message.owner2 ?? message.owner3;
  if (message.key !== undefined) return excessKeyMiss(input, message.key, owner);
  if (message.name !== undefined) return namedMisses(input, message.name, 'attribute', owner);
  if (failure.message === 'No item with that key') return rowMisses(input);
  if (isPython(file) && /^(?:Key|Attribute)Error$/.test(failure.type ?? '') && !failure.message.includes('NoneType')) {
    const name = nameIn(failure.message);
    const isAttribute = failure.type === 'AttributeError' || input.function === '__getattr__';
    return name === undefined ? [] : namedMisses(input, name, isAttribute ? 'attribute' : 'key');
  }
  return silentMisses(input);
}

const nameIn = (message: string): string | undefined =>
  /^\w+(?=$|\. Did you mean)/.exec(message)?.[0] ?? /['"]([^'"]+)['"]/.exec(message)?.[1] ?? /\w+$/.exec(message)?.[0];

/** The message names no lookup, so the values on the failing line are followed back. */
async function silentMisses(input: RuleInput): Promise<Miss[]> {
  const misses: Miss[] = [];
  for (const { node, values, isNamed } of await suspectsOf(input)) {
    if (isNamed && node.type === 'subscript_expression') misses.push(...(await computedMisses(input, node)));
    const missing = ofKind(values, 'missing');
    const lookups = missing.length > 0 ? missing.map(({ lookup }) => lookup) : isNamed ? [lookupBehind(node)] : [];
    for (const lookup of lookups) {
      if (!lookup || misses.some((other) => other.lookup.node.equals(lookup.node))) continue;
      const holders = missing.filter((value) => value.lookup.node.equals(lookup.node)).map(({ holder }) => holder);
      const miss = await missAt(input, lookup);
      misses.push(holders.length > 0 ? { ...miss, holders } : miss);
    }
  }
  const { looped } = readMessage(input.failure, [/\.(?<looped>[\w$]+) is not a function or its return value/]);
  return looped === undefined || misses.length > 0 ? misses : namedMisses(input, looped, 'attribute');
}

export async function missAt(input: RuleInput, lookup: Lookup): Promise<Miss> {
  const holders = await (await flowAtCrash(input)).holdersOf(lookup);
  return { lookup, holders, recorded: recordedValue(await input.recording, subjectOf(lookup)) };
}

/** The lookups that an access makes, one for each literal text that reaches it as its name. */
export async function lookupsThrough(flow: Flow, access: NameUse): Promise<Lookup[]> {
  const { node, receiver, space } = access;
  return ofKind(await flow.valuesOf(access.nameNode), 'text').flatMap(({ text: name, node: nameNode }) =>
    name !== undefined && nameNode ? lookupByText({ node, name, nameNode, receiver, space }) : [],
  );
}

/** JavaScript does not say which name `this[name]` lacked, so each text that reaches it is tried. */
async function computedMisses(input: RuleInput, node: SyntaxNode): Promise<Miss[]> {
  const [access] = computedAccesses([node]);
  const misses: Miss[] = [];
  for (const lookup of access ? await lookupsThrough(await flowAtCrash(input), access) : []) {
    // A text that is kept in a variable, or is a key of something else, may have other readers.
    if (lookup.nameNode.parent?.type === 'variable_declarator') continue;
    if (await isDefined(input, codeOf(node), lookup.name)) continue;
    misses.push({ ...(await missAt(input, lookup)), isIndirect: true });
  }
  return misses;
}

/** A `sqlite3.Row` does not say which key it lacks, and ignores letter case. */
async function rowMisses(input: RuleInput): Promise<Miss[]> {
  const code = await input.flow.trees.of(input.file);
  const lookups = nodesAtLine(code, input.line, 'subscript').flatMap((node) => readLookup(node) ?? []);
  const misses = await Promise.all(lookups.map((lookup) => missAt(input, lookup)));
  return misses.filter(
    ({ lookup, recorded }) =>
      recorded?.type.endsWith('Row') && recorded.keys?.every((key) => key.toLowerCase() !== lookup.name.toLowerCase()),
  );
}

/** The lookup that an expression is, or that gave a variable its only value. */
function lookupBehind(node: SyntaxNode): Lookup | undefined {
  const use = node.type === 'identifier' ? occurrenceOf(node) : undefined;
  if (!use) return readLookup(node);
  const code = codeOf(node);
  const [bound, another] = sameVariable(code, use).filter(({ binding }) => binding);
  if (!bound || another) return undefined;
  const target = nodeAt(code, bound);
  if (target.type !== 'identifier') return readLookup(target);
  const { parent } = target;
  const value = parent?.type === 'pair_pattern' ? parent : (field(parent, 'value') ?? field(parent, 'right'));
  return value && readLookup(value);
}

async function namedMisses(input: RuleInput, name: string, space: Space, owner?: string): Promise<Miss[]> {
  const flow = await flowAtCrash(input);
  const innermost = await flow.trees.of(input.file);
  if (!innermost) return [];
  const computed = failingAccesses(innermost, input.line);
  for (const [depth, { file, line }] of flow.frames.entries()) {
    const code = await flow.trees.of(file);
    const near = new Set(nodesAtLine(code, line, ...nodeTypes('name'), 'string').map(({ id }) => id));
    const lookups = (code ? lookupsNamed(code, name) : [])
      .filter((lookup) => lookup.space === space && near.has(lookup.nameNode.id) && lookup.form !== 'test')
      .filter(
        (lookup) => depth > 0 || lookup.form !== 'call' || (!lookup.fallback && !/\.get\(/.test(lookup.node.text)),
      )
      .sort((a, b) => Number(holdsLine(spanOf(b.nameNode), line)) - Number(holdsLine(spanOf(a.nameNode), line)));
    if (lookups.length === 0) continue;
    const stores: NonNullable<Miss['stores']>[number][] = [];
    for (const { receiver } of depth > 0 ? computed : [])
      stores.push({
        holders: await flow.valuesOf(receiver),
        recorded: recordedValue(await input.recording, receiver, functionAround(receiver)),
      });
    return Promise.all(lookups.map(async (lookup) => ({ ...(await missAt(input, lookup)), owner, stores })));
  }
  for (const access of computed) {
    const lookups = await lookupsThrough(flow, { ...access, space });
    const lookup = lookups.find((other) => other.name === name);
    if (lookup) return [{ ...(await missAt(input, lookup)), owner, isIndirect: true }];
  }
  return getterMisses(input, innermost, name, space);
}

/** In `sorted(rows, key=itemgetter("name"))`, the name is looked up on each of the rows. */
async function getterMisses(input: RuleInput, code: Code, name: string, space: Space): Promise<Miss[]> {
  const { line, recording } = input;
  const flow = await flowAtCrash(input);
  for (const { node, name: getter, positional } of callsAtLine(code, line)) {
    const nameNode = positional.find((argument) => plainText(argument) === name);
    const user = callTaking(node);
    const receiver = user?.positional.find(({ id }) => id !== node.id) ?? field(user?.callee, 'object');
    if (getter !== getterOf(space) || !nameNode || !receiver) continue;
    const lookup = lookupByText({ node, name, nameNode, receiver, space });
    const holders = await itemsOf(await flow.valuesOf(receiver));
    return [{ lookup, holders, recorded: recordedValue(await recording, receiver)?.children?.[0], isIndirect: true }];
  }
  return [];
}

/** The accesses by a computed name in the failing statement, or anywhere in a function that goes on to raise. */
function failingAccesses(code: Code, line: number): NameUse[] {
  const here = nodesAtLine(code, line, 'subscript', 'call');
  const [first] = here;
  const raiser = first && statementOf(first).type === 'raise_statement' ? functionAround(first) : undefined;
  return computedAccesses(raiser ? ownNodes(raiser, 'subscript', 'call') : here).filter(({ form }) => form !== 'test');
}

async function excessKeyMiss({ flow, file, line }: RuleInput, name: string, owner?: string): Promise<Miss[]> {
  const code = await flow.trees.of(file);
  const nameNode = nodesAtLine(code, line, 'pair', 'shorthand_property_identifier')
    .map((node) => field(node, 'key') ?? node)
    .find(({ text }) => text === name);
  if (!nameNode) return [];
  const lookup = lookupByText({ node: nameNode, name, nameNode, receiver: nameNode, space: 'attribute' });
  return [{ lookup: { ...lookup, form: 'pattern' }, holders: [], owner }];
}
