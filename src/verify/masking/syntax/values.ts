import { unquote } from '../../../languages/nodes';
import { isKind } from '../../../languages';
import type { Node } from './node';
import { isCall, isMapping, isName, isQuoted, isSequence } from './kinds';

const wordTypes = /^(true|false|none|null|undefined|nil|null_literal|boolean_literal|ellipsis|unit_expression)$/;
const valueMakers =
  /^(dict|list|set|tuple|str|int|float|bool|bytes|object|frozenset|Decimal|Map|Set|Array|Object|String|Number|Promise\.resolve|Some|Ok|vec!|String::\w+|Vec::new|Default::default|(\w+\.)?(Magic)?Mock)$/;

export function isString(node: Node): boolean {
  return isQuoted(node) && node.children.length === 0;
}

export function numberOf(node: Node): number | undefined {
  const [operand] = node.children;
  if (operand && node.children.length === 1 && node.tokens.join() === '-') {
    const value = numberOf(operand);
    return value === undefined ? undefined : -value;
  }
  return isKind(node, 'number') ? Number(node.text.replace(/_|[nLfd]$/g, '')) : undefined;
}

/** The value of a string, number or keyword literal as text, so that `"8"`, `8` and `8.0` are equal. */
export function scalarOf(node: Node): string | undefined {
  if (isString(node)) return unquote(node);
  if (node.type === 'regex') return node.child('pattern')?.text;
  if (wordTypes.test(node.type) || (isName(node) && /^(None|NaN)$/.test(node.text))) return node.text.toLowerCase();
  return numberOf(node)?.toString();
}

export function isNothing(node: Node): boolean {
  return !isString(node) && /^(none|null|undefined|nil)$/.test(scalarOf(node) ?? '');
}

export const isBoolean = (node: Node | undefined): boolean => node?.type === 'true' || node?.type === 'false';

export function isCollection(node: Node | undefined): boolean {
  return isSequence(node) || isMapping(node);
}

/** An expression whose value depends on no variable. */
export function isConstant(node: Node): boolean {
  if (scalarOf(node) !== undefined) return true;
  if (isCall(node)) return valueMakers.test(node.callee) && node.arguments.every(isConstant);
  if (node.type === 'pair')
    return node.children.every((part) => part.type === 'property_identifier' || isConstant(part));
  if (node.type === 'as_expression') return node.children.slice(0, 1).every(isConstant);
  const combines = /^(unary_|binary_|not_|boolean_|comparison_|concatenated_|expression_list)/.test(node.type);
  return (isCollection(node) || combines) && node.children.every(isConstant);
}

/** A value that stands for "nothing here": null, zero, false, an empty string or an empty collection. */
export function isBlank(node: Node): boolean {
  if (isCollection(node)) return node.children.length === 0;
  if (isCall(node)) return isConstant(node) && node.arguments.every(isBlank);
  return isNothing(node) || /^(|0|false|nan|\.\.\.)$/.test(scalarOf(node) ?? 'other');
}

/** The values of the strings and numbers in `node`. */
export function scalarsIn(node: Node): string[] {
  const scalar = scalarOf(node);
  return scalar === undefined ? node.children.flatMap(scalarsIn) : [scalar];
}

/** The values that these nodes assign to `name`. */
export function valuesOf(name: string, nodes: readonly Node[]): Node[] {
  return nodes.flatMap(({ assignment }) => (assignment?.target.text === name ? assignment.value : []));
}

/** A name or string used as a key, without its quotes. */
export function keyText(node: Node): string {
  return scalarOf(node) ?? node.text;
}
