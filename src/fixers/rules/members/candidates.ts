import { classTypes, nodeTypes } from '../../../languages';
import { ancestorOf, descendantsOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { callsNamed, fitOf } from '../code/calls';
import { lookupsIn, type Lookup } from '../code/lookups';
import { plainText } from '../code/syntax';
import { codeOf, type Code } from '../code/trees';
import { lineageOf, signatureOf } from '../flow/classes';
import { lookUp } from '../flow/members';
import { isKnown, type Value } from '../flow/values';
import { runtimeMembers } from '../known/javascript';
import { standardTypeMembers } from '../known/python';
import { suggestedName, type RuleInput } from '../rule';
import type { KnownName } from '../spelling/closest';
import type { Miss } from './find-miss';
import { keysInCode, keysInData } from './defined-names';
import { hasName, joinMembers, listedMembers, unknownMembers, type Members } from './members';
import { moduleMembers } from './modules';
import { shapeOf, shapeOfClass, shapeOfRecorded, shapesOf } from './shapes';

export interface Candidates extends Members {
  /** Nothing shows what the value is, so these are names that it merely might have. */
  readonly isGuess: boolean;
  readonly holders: readonly Value[];
}

const everydayTypes = [Array, String, Number, Map, Set, Promise, Date, RegExp];
const mostSignatures = 80;

/** The names that the value of a failed lookup does have. */
export async function candidatesFor(input: RuleInput, miss: Miss): Promise<Candidates> {
  const { flow, failure } = input;
  const { lookup, stores = [] } = miss;
  const holders = await holdersOfType(input, miss);
  const asKey = { node: lookup.node, space: 'key' } as const;
  const shapes = await shapesOf(flow, holders, lookup);
  // Of several values, the one that failed lacks the name.
  const lacking = shapes.filter((shape) => !hasName(shape, lookup.name));
  const recorded = shapeOfRecorded(miss.recorded, lookup);
  const declared = joinMembers([
    ...(lacking.length > 0 ? lacking : shapes),
    ...(await shapeOfOwner(input, miss, holders)),
  ]);
  const seen = recorded && [
    ...declared.names.filter(({ name }) => name === lookup.name || !recorded.complete || hasName(recorded, name)),
    ...recorded.names.filter(({ name }) => !hasName(declared, name)),
  ];
  const stored = [
    ...stores.flatMap((store) => shapeOfRecorded(store.recorded, asKey) ?? []),
    ...(await Promise.all(stores.flatMap((store) => store.holders).map((holder) => shapeOf(flow, holder, asKey)))),
  ];
  const suggested = suggestedName(failure);
  const names = [...(seen ?? declared.names), ...stored.flatMap((shape) => shape.names)];
  const complete =
    stored.some((shape) => shape.complete) || (recorded?.complete ?? (declared.complete && names.length > 0));
  const isGuess = names.length === 0;
  const isEmptyObject = isGuess && !codeOf(lookup.node).isPython && holders.some(({ kind }) => kind === 'mapping');
  if (!complete && !isEmptyObject) names.push(...(await usedNames(input, lookup, isGuess)));
  if (suggested !== undefined && !hasName({ names }, suggested)) names.push({ name: suggested });
  return {
    names: await withSignatures(input, lookup, holders, names),
    complete,
    isGuess: isGuess && suggested === undefined,
    holders,
  };
}

/** The message's word on the type outweighs the code's. */
async function holdersOfType({ flow }: RuleInput, { lookup, holders, owner, recorded }: Miss): Promise<Value[]> {
  const known = holders.filter(isKnown);
  const child = owner === 'super' ? ancestorOf(lookup.node, classTypes) : undefined;
  if (child) return (await lineageOf(flow, child)).classes.slice(1).map((node) => ({ kind: 'instance', node }));
  const type =
    owner?.replace(/^typeof /, '') ?? (recorded?.kind === 'object' && known.length === 0 ? recorded.type : undefined);
  if (type === undefined || !/^\w+$/.test(type)) return known;
  const isOfType = (node: SyntaxNode): boolean => field(node, 'name')?.text === type;
  const named = known.filter((value) => 'node' in value && value.node && value.kind !== 'text' && isOfType(value.node));
  if (named.length > 0) return named;
  const others = known.filter(({ kind }) => kind !== 'instance' && kind !== 'class');
  if (/^[a-z]/.test(type) || others.some((value) => value.kind === 'mapping' && value.isRecord)) return others;
  const codes = await flow.trees.mentioning(codeOf(lookup.node), type);
  const [node, another] = codes.flatMap(({ root }) =>
    descendantsOf(root, ...nodeTypes('class', 'type'), 'enum_declaration').filter(isOfType),
  );
  return node && !another ? [{ kind: 'instance', node }] : others;
}

async function shapeOfOwner(input: RuleInput, { lookup, owner }: Miss, holders: readonly Value[]): Promise<Members[]> {
  if (owner === undefined || holders.some(({ kind }) => kind === 'instance' || kind === 'class' || kind === 'module'))
    return [];
  const code = codeOf(lookup.node);
  if (!code.isPython) {
    if (owner === 'string' || owner.endsWith('[]'))
      return [listedMembers(code.language.membersOfKind(owner === 'string' ? 'text' : 'list'))];
    const names = [...owner.matchAll(/[{;] (\w+)\??:/g)].map((match) => ({ name: match[1] ?? '' }));
    return [{ names, complete: names.length > 0 }];
  }
  if (input.failure.message.startsWith('module'))
    return [(await moduleMembers(input.codebase, code.file, owner)) ?? unknownMembers];
  if (owner === 'Namespace') {
    const names = (await input.flow.trees.mentioning(code, 'add_argument')).flatMap(optionNames);
    return [{ names, complete: names.length > 0 }];
  }
  const names = standardTypeMembers(owner);
  // A library's class may share a standard one's name.
  return names ? [{ names, complete: /^[a-z]/.test(owner) || owner.includes('.') }] : [];
}

/** The attributes that `argparse` makes of a file's options. */
function optionNames(code: Code): KnownName[] {
  return callsNamed(code, 'add_argument').flatMap(({ positional, keywords }) => {
    const flags = positional.map((node) => plainText(node) ?? '');
    const flag =
      plainText(field(keywords.get('dest'), 'value')) ?? flags.find((text) => text.startsWith('--')) ?? flags[0];
    return flag ? [{ name: flag.replace(/^-+/, '').replaceAll('-', '_') }] : [];
  });
}

/** What the file uses on the same receiver; and for a value of unknown type, what values in reach have. */
async function usedNames(input: RuleInput, lookup: Lookup, isGuess: boolean): Promise<KnownName[]> {
  const { flow, codebase } = input;
  const code = codeOf(lookup.node);
  const { text } = lookup.receiver;
  const names: KnownName[] = lookupsIn(code)
    .filter(({ node, receiver }) => receiver.text === text && node.text.startsWith(text))
    .filter(({ space, name }) => space === lookup.space && name !== lookup.name)
    .map(({ name }) => ({ name }));
  const isDynamic = code.isPython && lookup.space === 'attribute';
  if (isDynamic && isGuess) return names;
  const files = [code.file, ...(await codebase.neighbours(code.file))].slice(0, 12);
  const codes = await flow.trees.ofAll(files);
  if (!lookup.call) {
    const keys = [...(await keysInData(input)), ...codes.flatMap(keysInCode)];
    names.push(...keys.filter((name) => isGuess || name !== lookup.name).map((name) => ({ name, builtIn: true })));
  }
  if (code.isPython || !isGuess) return names;
  const classes = codes
    .flatMap(({ root }) => descendantsOf(root, ...classTypes).filter(({ isNamed }) => isNamed))
    .slice(0, 20);
  const shapes = await Promise.all(classes.map((node) => shapeOfClass(flow, node)));
  const everyday = everydayTypes.flatMap((type) => runtimeMembers(type.prototype) ?? []);
  return [...names, ...everyday, ...shapes.flatMap((shape) => shape.names)];
}

async function withSignatures(
  { flow }: RuleInput,
  lookup: Lookup,
  holders: readonly Value[],
  names: KnownName[],
): Promise<KnownName[]> {
  const { call } = lookup;
  if (!call || names.filter(({ builtIn }) => !builtIn).length > mostSignatures) return names;
  const result: KnownName[] = [];
  for (const candidate of names) {
    const sought = { ...lookup, name: candidate.name };
    const [value] = candidate.builtIn ? [] : await lookUp(flow, holders, sought);
    const signature = value && (await signatureOf(flow, value));
    result.push({ ...candidate, ...(signature && fitOf(signature, call)) });
  }
  return result;
}
