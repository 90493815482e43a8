import { childrenOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { readAccess, readLookup, type Lookup } from '../code/lookups';
import { callTypes, classTypes, functionTypes, isKind, plainText } from '../code/syntax';
import { codeOf, identityOf, type Trees } from '../code/trees';
import type { PlacedFrame } from '../places';
import { valuesOfSelf } from './classes';
import { valuesOfList, valuesOfMapping } from './collections';
import { dataFilesAmong } from './data-files';
import { lookUp } from './members';
import { valuesOfCall } from './results';
import { valuesOfTarget, valuesOfVariable } from './variables';
import { awaited, gather, itemsOf, listOf, ofKind, unknown, valuesIn, type Trail, type Value } from './values';
import type { Tracer } from './tracer';

const stepsPerQuestion = 1_500;
const longestTrail = 40;
const wrapper = /^(?:(?:parenthesized|as|satisfies|non_null)_expression|type|type_annotation)$/;
const literalKinds = new Map<string, 'number' | 'boolean' | 'none' | 'set'>([
  ...['integer', 'float', 'number'].map((type) => [type, 'number'] as const),
  ...['true', 'false'].map((type) => [type, 'boolean'] as const),
  ...['none', 'null', 'undefined'].map((type) => [type, 'none'] as const),
  ...['set', 'set_comprehension'].map((type) => [type, 'set'] as const),
]);

/** Follows values back to where they are made, across assignments, calls, files and data files. It runs nothing. */
export class Flow implements Tracer {
  constructor(readonly trees: Trees) {}

  start(frames: readonly PlacedFrame[] = []): Trail {
    return { active: [], calls: new Map(), frames, budget: { steps: stepsPerQuestion } };
  }

  async valuesOf(node: SyntaxNode | undefined, trail: Trail = this.start()): Promise<Value[]> {
    if (!node || trail.budget.steps-- <= 0 || trail.active.length > longestTrail) return unknown;
    const identity = identityOf(node);
    if (trail.active.includes(identity)) return [];
    return this.read(node, { ...trail, active: [...trail.active, identity] });
  }

  holdersOf({ form, receiver }: Lookup, trail: Trail = this.start()): Promise<Value[]> {
    return form === 'pattern' ? valuesOfTarget(this, receiver, trail) : this.valuesOf(receiver, trail);
  }

  private async read(node: SyntaxNode, trail: Trail): Promise<Value[]> {
    const { type } = node;
    const kind = literalKinds.get(type);
    if (kind) return [{ kind }];
    if (functionTypes.includes(type)) return [{ kind: 'function', node, trail }];
    if (classTypes.includes(type)) return [{ kind: 'class', node }];
    if (callTypes.includes(type)) return valuesOfCall(this, node, trail);
    const lookup = readLookup(node);
    if (lookup && lookup.form !== 'test') return lookUp(this, await this.holdersOf(lookup, trail), lookup, trail);
    if (/^(?:type_|shorthand_property_)?identifier$/.test(type)) return valuesOfVariable(this, node, trail);
    if (type === 'this' || type === 'super') return valuesOfSelf(this, node, trail);
    if (isKind(node, 'mapping') || type === 'dictionary_comprehension') return valuesOfMapping(this, node, trail);
    if (isKind(node, 'sequence') || type === 'expression_list') return valuesOfList(this, node, trail);
    return this.readCompound(node, trail);
  }

  /** An expression whose value comes from those inside it. */
  private async readCompound(node: SyntaxNode, trail: Trail): Promise<Value[]> {
    const of = (other: SyntaxNode | undefined): Promise<Value[]> => this.valuesOf(other, trail);
    if (wrapper.test(node.type)) return of(childrenOf(node)[0]);
    if (isKind(node, 'subscript')) return this.readIndexed(node, trail);
    switch (node.type) {
      case 'string':
      case 'template_string':
      case 'concatenated_string': {
        const parts = childrenOf(node).filter((part) => /^(?:interpolation|template_substitution)$/.test(part.type));
        const inner = await gather(parts, (part) => of(childrenOf(part)[0]));
        return [{ kind: 'text', text: plainText(node), node }, ...inner.filter(spoilsResult)];
      }
      case 'list_comprehension':
      case 'generator_expression':
        return listOf(() => of(field(node, 'body')));
      case 'await':
      case 'await_expression':
        return awaited(await of(childrenOf(node)[0]));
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

  private async readIndexed(node: SyntaxNode, trail: Trail): Promise<Value[]> {
    const { receiver, nameNode: index } = readAccess(node) ?? {};
    const holders = await this.valuesOf(receiver, trail);
    if (index?.type === 'slice') return holders;
    // `labels[Level.Warnning]` is undefined because its index is.
    const absent = index?.type === 'member_expression' ? ofKind(await this.valuesOf(index, trail), 'missing') : [];
    if (absent.length > 0) return absent;
    const position = /^\d+$/.test(index?.text ?? '') ? Number(index?.text) : undefined;
    return gather(holders, (holder) => (holder.kind === 'mapping' ? valuesIn(holder) : itemsOf([holder], position)));
  }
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
