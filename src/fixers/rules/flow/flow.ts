import { callTypes, classTypes, functionTypes, isKind, nodeTypes } from '../../../languages';
import { childrenOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { readAccess, readLookup, type Lookup } from '../code/lookups';
import { plainText } from '../code/syntax';
import { codeOf, identityOf, type Trees } from '../code/trees';
import { valuesOfSelf } from './classes';
import { valuesOfList, valuesOfMapping } from './collections';
import { dataFilesAmong } from './data-files';
import { lookUp } from './members';
import { valuesOfCall } from './results';
import { valuesOfTarget, valuesOfVariable } from './variables';
import { awaited, gather, itemsOf, listOf, nextStep, ofKind, unknown, valuesIn, type Flow, type Value } from './values';

const deepest = 40;
const wrapper = /^(?:(?:parenthesized|as|satisfies|non_null)_expression|type|type_annotation)$/;
const literalKinds = new Map<string, 'number' | 'boolean' | 'none' | 'set'>([
  ...nodeTypes('number').map((type) => [type, 'number'] as const),
  ...['true', 'false'].map((type) => [type, 'boolean'] as const),
  ...['none', 'null', 'undefined'].map((type) => [type, 'none'] as const),
  ...['set', 'set_comprehension'].map((type) => [type, 'set'] as const),
]);

export function flowThrough(trees: Trees): Flow {
  return { trees, active: [], calls: new Map(), frames: [], valuesOf, holdersOf };
}

async function valuesOf(this: Flow, node: SyntaxNode | undefined): Promise<Value[]> {
  const flow = nextStep(this);
  if (!node || !flow || flow.active.length > deepest) return unknown;
  const identity = identityOf(node);
  return flow.active.includes(identity) ? [] : read({ ...flow, active: [...flow.active, identity] }, node);
}

function holdersOf(this: Flow, { form, receiver }: Lookup): Promise<Value[]> {
  return form === 'pattern' ? valuesOfTarget(this, receiver) : this.valuesOf(receiver);
}

async function read(flow: Flow, node: SyntaxNode): Promise<Value[]> {
  const { type } = node;
  const kind = literalKinds.get(type);
  if (kind) return [{ kind }];
  if (functionTypes.includes(type)) return [{ kind: 'function', node, calls: flow.calls }];
  if (classTypes.includes(type)) return [{ kind: 'class', node }];
  if (callTypes.includes(type)) return valuesOfCall(flow, node);
  const lookup = readLookup(node);
  if (lookup && lookup.form !== 'test') return lookUp(flow, await flow.holdersOf(lookup), lookup);
  if (/^(?:type_|shorthand_property_)?identifier$/.test(type)) return valuesOfVariable(flow, node);
  if (type === 'this' || type === 'super') return valuesOfSelf(flow, node);
  if (isKind(node, 'mapping') || type === 'dictionary_comprehension') return valuesOfMapping(flow, node);
  if (isKind(node, 'sequence') || type === 'expression_list') return valuesOfList(flow, node);
  return readCompound(flow, node);
}

/** An expression whose value comes from those inside it. */
async function readCompound(flow: Flow, node: SyntaxNode): Promise<Value[]> {
  const of = (other: SyntaxNode | undefined): Promise<Value[]> => flow.valuesOf(other);
  if (wrapper.test(node.type)) return of(childrenOf(node)[0]);
  if (isKind(node, 'subscript')) return readIndexed(flow, node);
  if (isKind(node, 'comprehension')) return listOf(() => of(field(node, 'body')));
  if (isKind(node, 'await')) return awaited(await of(childrenOf(node)[0]));
  if (isKind(node, 'string') || node.type === 'concatenated_string') {
    const parts = childrenOf(node).filter((part) => isKind(part, 'interpolation'));
    const inner = await gather(parts, (part) => of(childrenOf(part)[0]));
    return [{ kind: 'text', text: plainText(node), node }, ...inner.filter(spoilsResult)];
  }
  switch (node.type) {
    case 'conditional_expression':
      return gather([childrenOf(node)[0], childrenOf(node)[2]], of);
    case 'ternary_expression':
      return gather(childrenOf(node).slice(1), of);
    case 'boolean_operator':
    case 'binary_operator':
    case 'binary_expression':
      return combine(node, await of(field(node, 'left')), await of(field(node, 'right')));
    default:
      return unknown;
  }
}

async function readIndexed(flow: Flow, node: SyntaxNode): Promise<Value[]> {
  const { receiver, nameNode: index } = readAccess(node) ?? {};
  const holders = await flow.valuesOf(receiver);
  if (index?.type === 'slice') return holders;
  // `labels[Level.Warnning]` is undefined because its index is.
  const absent = index?.type === 'member_expression' ? ofKind(await flow.valuesOf(index), 'missing') : [];
  if (absent.length > 0) return absent;
  const position = /^\d+$/.test(index?.text ?? '') ? Number(index?.text) : undefined;
  return gather(holders, (holder) => (holder.kind === 'mapping' ? valuesIn(holder) : itemsOf([holder], position)));
}

const spoilsResult = ({ kind }: Value): boolean => kind === 'missing' || kind === 'promise';

function combine(node: SyntaxNode, left: Value[], right: Value[]): Value[] {
  const operator = field(node, 'operator')?.text ?? '';
  const both = [...left, ...right];
  // A default takes the place of what is missing.
  if (/^(?:or|\|\||\?\?)$/.test(operator)) return [...left.filter(({ kind }) => kind !== 'missing'), ...right];
  if (/^(?:and|&&)$/.test(operator)) return right;
  if (!/^[-+*/%]+$/.test(operator)) return operator === '|' ? both : unknown;
  const files = dataFilesAmong(both);
  if (files.length > 0) return files;
  // `NaN`, and a text with "undefined" in it, come of the same lookup.
  const missing = codeOf(node).isPython ? [] : both.filter(spoilsResult);
  const isAll = (values: Value[], kind: string): boolean => values.every((value) => value.kind === kind);
  if (operator === '+' && ofKind(both, 'list').length > 0) return ofKind(both, 'list');
  if (isAll(both, 'number') || /^(?:-|\/\/?|\*\*)$/.test(operator)) return [{ kind: 'number' }, ...missing];
  const isText = [left, right].some((side) => side.length > 0 && isAll(side, 'text'));
  return [isText ? { kind: 'text', node } : { kind: 'unknown' }, ...missing];
}
