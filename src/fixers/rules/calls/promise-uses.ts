import { callTypes, isKind } from '../../../languages';
import { childrenOf, descendantsOf, field, isField } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { callOf, callTaking, readCall, readSignature, type CallSite } from '../code/calls';
import { lookupTypes, readLookup } from '../code/lookups';
import { functionAround, isAsync, lastName, plainText, readAssignment, readEntry } from '../code/syntax';
import { codeOf, identityOf, mentionsOf, occurrenceOf } from '../code/trees';
import { callersOf } from '../flow/parameters';
import { ofKind, type Flow } from '../flow/values';

/**
 * What code does with a promise or a coroutine. `needed`: it is taken for its result. `tested`: for truth, where it
 * can be nothing else. `lost`: it goes out of sight as a field of a record.
 */
export type PromiseUse = 'waited' | 'needed' | 'tested' | 'stored' | 'dropped' | 'lost';

interface Carrier {
  readonly node: SyntaxNode;
  /** The keys that lead from the node's value to the promise. */
  readonly keys: readonly string[];
  /** The node may have another value, so testing it makes sense. */
  readonly isShared?: boolean;
}

type NextUse = PromiseUse | Carrier;

const anyKey = '*';
const mostSteps = 200;
const printsDeeply =
  /^(?:p?print|str|repr|json\.dumps?|.*\.(?:format|join)|console\.\w+|JSON\.stringify|assert\.\w*[eE]qual|self\.assert\w*Equal|res\.(?:json|send))$/;
const readsValue =
  /^(?:len|sum|sorted|list|int|float|round|bool|min|max|enumerate|String|Number|Math\.\w+|Object\.\w+)$/;
const waitsForArgument = /^(?:Promise|asyncio)\.\w+$|\.(?:create_task|run_until_complete)$/;

/** Follows what a call gives through variables, collections, arguments and returned records. */
export async function promiseUses(flow: Flow, call: SyntaxNode): Promise<Set<PromiseUse>> {
  const uses = new Set<PromiseUse>();
  const seen = new Set<string>();
  const pending: Carrier[] = [{ node: call, keys: [] }];
  for (let carrier = pending.shift(); carrier && seen.size < mostSteps; carrier = pending.shift()) {
    const identity = `${identityOf(carrier.node)} ${carrier.keys.join('.')}`;
    if (seen.has(identity)) continue;
    seen.add(identity);
    for (const step of passedOn(carrier) ?? (await usedUp(flow, carrier))) {
      if (typeof step === 'string') uses.add(step);
      else pending.push(step);
    }
  }
  return uses;
}

export function isWaitedFor({ parent }: SyntaxNode): boolean {
  if (parent?.type === 'parenthesized_expression') return isWaitedFor(parent);
  return (
    isKind(parent, 'await') ||
    (parent?.type === 'member_expression' && /^(?:then|catch|finally)$/.test(lastName(parent)))
  );
}

/** Undefined unless the value merely moves into a larger expression, a variable or a collection. */
function passedOn(carrier: Carrier): NextUse[] | undefined {
  const { node, keys } = carrier;
  const { parent } = node;
  if (!parent) return [];
  if (isTest(node)) return keys.length === 0 && !carrier.isShared ? ['tested'] : [];
  if (parent.type === 'parenthesized_expression') return [{ ...carrier, node: parent }];
  if (/^(?:\?\?|\|\||&&|or|and)$/.test(field(parent, 'operator')?.text ?? '')) {
    const isOnlyTested = isField(node, 'left') && keys.length === 0 && !carrier.isShared;
    return [...(isOnlyTested ? (['tested'] as const) : []), { node: parent, keys, isShared: true }];
  }
  if (isKind(parent, 'conditional')) return [{ node: parent, keys, isShared: true }];
  return collectedIn(carrier, parent) ?? assignedIn(carrier, parent);
}

/** The value becomes a field of a record, or an item of a list. */
function collectedIn({ node, keys }: Carrier, parent: SyntaxNode): NextUse[] | undefined {
  if (node.type === 'shorthand_property_identifier') return [{ node: parent, keys: [node.text, ...keys] }];
  if (parent.type === 'pair' && parent.parent && isField(node, 'value'))
    return [{ node: parent.parent, keys: [readEntry(parent).name ?? anyKey, ...keys] }];
  if (isKind(parent, 'sequence') || parent.type === 'expression_list' || isComprehended(node))
    return [{ node: parent, keys: [anyKey, ...keys] }];
  return undefined;
}

/** The value is assigned, or added to a collection that has a name. */
function assignedIn(carrier: Carrier, parent: SyntaxNode): NextUse[] | undefined {
  const { node, keys } = carrier;
  const isDefaulted = /^(?:\?\?|\|\|)=$/.test(field(parent, 'operator')?.text ?? '');
  const target = isDefaulted ? field(parent, 'left') : readAssignment(parent).target;
  if (target) return target.equals(node) ? [] : storedIn(target, carrier);
  const call = /^argument/.test(parent.type) && parent.parent ? readCall(parent.parent) : undefined;
  const collection =
    /^(?:push|unshift|append|add|set|setdefault)$/.test(call?.name ?? '') && field(call?.callee, 'object');
  return collection ? keptBy(collection, [anyKey, ...keys]) : undefined;
}

const isComprehended = (node: SyntaxNode): boolean => isKind(node.parent, 'comprehension') && isField(node, 'body');

function isTest(node: SyntaxNode): boolean {
  const { parent } = node;
  const isAgainstNothing = /^(?:[!=]==?|is(?: not)?) ?(?:null|undefined|None)$/.test(
    parent?.text.slice(node.text.length).trim() ?? '',
  );
  return (
    isField(node, 'condition') ||
    isAgainstNothing ||
    field(parent, 'operator')?.text === '!' ||
    /^(?:not_operator|assert_statement|if_clause)$/.test(parent?.type ?? '') ||
    (parent?.type === 'conditional_expression' && childrenOf(parent)[1]?.id === node.id)
  );
}

function storedIn(target: SyntaxNode, { keys, isShared }: Omit<Carrier, 'node'>): NextUse[] {
  if (target.type.includes('pattern')) {
    if (keys.length === 0) return ['needed'];
    return childrenOf(target).flatMap((part, index) => {
      const name = target.type === 'object_pattern' ? (field(part, 'key') ?? part).text : String(index);
      return isKey(name, keys) ? storedIn(field(part, 'value') ?? part, { keys: keys.slice(1), isShared: true }) : [];
    });
  }
  if (target.type.includes('identifier')) return storedInVariable(target, { keys, isShared });
  const lookup = readLookup(target);
  const holder = lookup?.receiver ?? childrenOf(target)[0];
  if (!holder) return [];
  const isOwn = /^(?:this|self)$/.test(holder.text);
  return isOwn ? keptBy(target, keys) : keptBy(holder, [lookup?.name ?? anyKey, ...keys]);
}

const isWrite = (node: SyntaxNode): boolean =>
  occurrenceOf(node)?.binding !== undefined || (isField(node, 'left') && /assignment/.test(node.parent?.type ?? ''));

function storedInVariable(target: SyntaxNode, { keys, isShared }: Omit<Carrier, 'node'>): NextUse[] {
  const mentions = mentionsOf(target);
  const isReassigned = mentions.filter(isWrite).length > 1;
  // Above an assignment, the same function reads an older value.
  const isOlder = (node: SyntaxNode): boolean =>
    node.startIndex < target.startIndex && functionAround(node)?.id === functionAround(target)?.id;
  const reads = mentions.filter((node) => !isWrite(node) && !isOlder(node));
  const outlivesCall = mentions.some(
    (node) => isWrite(node) && functionAround(node)?.id !== functionAround(target)?.id,
  );
  return [
    ...(outlivesCall ? (['stored'] as const) : []),
    ...reads.map((node) => ({ node, keys, isShared: isReassigned || isShared })),
  ];
}

function keptBy(holder: SyntaxNode, keys: readonly string[]): NextUse[] {
  const others = mentionsOf(holder).filter((node) => !node.equals(holder));
  return ['stored', ...others.map((node) => ({ node, keys, isShared: true }))];
}

const isKey = (name: string, [key]: readonly string[]): boolean => key === name || key === anyKey || name === anyKey;

async function usedUp(flow: Flow, carrier: Carrier): Promise<NextUse[]> {
  const { node, keys } = carrier;
  const { parent } = node;
  if (!parent) return [];
  if (isKind(parent, 'interpolation')) return ['needed'];
  const call = callTaking(node);
  if (call) return givenTo(flow, carrier, call);
  if (keys.length > 0) return takenFrom(flow, carrier, parent);
  // Code that asks whether it is a promise knows that it may be one.
  const isAsked = field(parent, 'operator')?.text === 'instanceof' && field(parent, 'right')?.text === 'Promise';
  if (isWaitedFor(node) || isAsked) return ['waited'];
  // A coroutine that is dropped never runs, and one that another returns is not waited for with it.
  const { isPython } = codeOf(node);
  if (parent.type === 'expression_statement') return [isPython && !carrier.isShared ? 'needed' : 'dropped'];
  if (isReturned(node)) return returnedUses(flow, node);
  const isOperand =
    /_operator$|^(?:augmented_assignment\w*|unary_expression|(?:switch|match)_statement)$/.test(parent.type) ||
    isKind(parent, 'spread', 'loop', 'loopClause') ||
    (lookupTypes.includes(parent.type) && !callTypes.includes(parent.type));
  return isOperand && !parent.text.startsWith('void') ? ['needed'] : [];
}

async function returnedUses(flow: Flow, node: SyntaxNode): Promise<NextUse[]> {
  const definition = functionAround(node);
  if (codeOf(node).isPython)
    return definition && isAsync(definition) ? ['needed', ...(await awaitedResults(flow, definition))] : [];
  const user = callTaking(definition);
  if (user?.name === 'map') return [{ node: user.node, keys: [anyKey] }];
  return /^(?:filter|find|some|every)$/.test(user?.name ?? '') ? ['tested'] : [];
}

/** Its callers may wait a second time, for the coroutine that an async function returns. */
async function awaitedResults(flow: Flow, definition: SyntaxNode): Promise<Carrier[]> {
  const callers = await callersOf(flow, definition);
  return callers.flatMap(({ node: { parent } }) =>
    parent?.type === 'await' ? [{ node: parent, keys: [], isShared: true }] : [],
  );
}

const isReturned = (node: SyntaxNode): boolean =>
  isKind(node.parent, 'return') || (node.parent?.type === 'arrow_function' && isField(node, 'body'));

async function givenTo(flow: Flow, { node, keys }: Carrier, call: CallSite): Promise<NextUse[]> {
  const { callee, node: holder } = call;
  if (waitsForArgument.test(callee.text)) return keys.length <= 1 ? ['waited'] : [{ node: holder, keys }];
  if (printsDeeply.test(callee.text)) return ['needed'];
  if (keys.length > 0 && /^(?:Object\.values|Array\.from|list|tuple)$/.test(callee.text))
    return [{ node: holder, keys: [anyKey, ...keys.slice(1)] }];
  if (keys.length > 0 && callee.text === 'Object.entries')
    return [{ node: holder, keys: [anyKey, '1', ...keys.slice(1)] }];
  if (readsValue.test(callee.text)) return keys.length === 0 ? ['needed'] : [];
  const name = await parameterFor(flow, call, node);
  return name ? storedIn(name, { keys, isShared: true }) : ifLost(keys);
}

/** The name or pattern that takes an argument, in the one function that the call reaches. */
async function parameterFor(
  flow: Flow,
  { callee, positional }: CallSite,
  node: SyntaxNode,
): Promise<SyntaxNode | undefined> {
  const [target, another] = ofKind(await flow.valuesOf(callee), 'function');
  const { parameters = [] } = target && !another ? readSignature(target.node, Number(target.isBound ?? false)) : {};
  const parameter =
    node.parent?.type === 'keyword_argument'
      ? parameters.find(({ name }) => name === field(node.parent, 'name')?.text)
      : parameters[positional.findIndex(({ id }) => id === node.id)];
  const bound = parameter && (field(parameter.node, 'pattern') ?? parameter.node);
  return bound?.type === 'object_pattern' ? bound : descendantsOf(bound, 'identifier')[0];
}

const ifLost = (keys: readonly string[]): NextUse[] => (keys.some((key) => key !== anyKey) ? ['lost'] : []);

/** The uses of a collection or record that holds the promise. */
async function takenFrom(flow: Flow, { node, keys }: Carrier, parent: SyntaxNode): Promise<NextUse[]> {
  const inner = keys.slice(1);
  if (isKind(parent, 'await')) return [{ node: parent, keys }];
  if (isKind(parent, 'spread')) {
    const isArgument = /^argument/.test(parent.parent?.type ?? '');
    return [isArgument ? { node: parent, keys: inner } : { node: parent.parent ?? parent, keys }];
  }
  if (isKind(parent, 'loop', 'loopClause') && isField(node, 'right')) {
    const item = field(parent, 'left');
    if (inner.length === 0 && parent.text.startsWith('for await')) return ['waited'];
    return item ? storedIn(item, { keys: inner, isShared: true }) : [];
  }
  if (isReturned(node)) {
    const definition = functionAround(node);
    const user = callTaking(definition);
    if (user?.name === 'map') return [{ node: user.node, keys: [anyKey, ...keys] }];
    const callers = definition ? await callersOf(flow, definition) : [];
    return callers.length > 0 ? callers.map((call) => ({ node: call.node, keys })) : ifLost(keys);
  }
  return lookedUpIn(parent, keys);
}

/** A key or a method of that collection or record. */
function lookedUpIn(parent: SyntaxNode, keys: readonly string[]): NextUse[] {
  const inner = keys.slice(1);
  if (!isKind(parent, 'member', 'subscript')) return parent.type === 'expression_statement' ? [] : ifLost(keys);
  const method = callOf(parent);
  const itemAt = (node: SyntaxNode, name = anyKey): NextUse[] =>
    isKey(name, keys) ? [{ node, keys: inner, isShared: true }] : [];
  if (!method) return /^(?:length|size)$/.test(lastName(parent)) ? [] : itemAt(parent, readLookup(parent)?.name);
  if (/^(?:get|pop|shift|at|find)$/.test(method.name)) return itemAt(method.node, plainText(method.positional[0]));
  if (/^(?:values|filter|slice|sort|concat)$/.test(method.name))
    return [{ node: method.node, keys: [anyKey, ...inner] }];
  if (/^(?:items|entries)$/.test(method.name)) return [{ node: method.node, keys: [anyKey, '1', ...inner] }];
  if (method.name === 'join') return ['needed'];
  return /^(?:push|unshift|append|add|set|has|delete|clear|keys)$/.test(method.name) ? [] : ifLost(keys);
}
