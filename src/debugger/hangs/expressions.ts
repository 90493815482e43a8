import { isKind } from '../../languages';
import { childrenOf, field } from '../../languages/nodes';
import type { SyntaxNode } from '../../languages/syntax';
import type { SampledValue } from './samples';

export type SampledVariables = Readonly<Record<string, SampledValue>>;

/** A piece of code, kept after its syntax tree is freed. */
export interface Expression {
  readonly text: string;
  /** The variables that it reads, as `name` or `name.attribute`. */
  readonly names: readonly string[];
  /** It calls something whose answer may change while its arguments do not. */
  readonly opaque: boolean;
  /** Its number, where it is arithmetic on variables that were sampled. */
  evaluate(variables: SampledVariables): number | undefined;
}

const isPath = (node: SyntaxNode): boolean =>
  /^[\p{L}_$][\p{L}\p{N}_$.#]*$/u.test(node.text) && !/^(true|false|none|null|undefined)$/.test(node.type);
const plainCall =
  /^(len|abs|min|max|int|float|str|round|sum|any|all|isinstance|range|print|Number|String|Boolean|(Math|math|console)\.(?!random)\w+)$|\.(append|push|add|startswith|endswith|startsWith|endsWith|includes|indexOf|has|charAt|isdigit|isspace|isalpha|strip|trim|lower|toLowerCase)$/;

/** This node and those below it, but for what lies within one that `skip` accepts. */
export function descendants(node: SyntaxNode, skip: (node: SyntaxNode) => boolean = () => false): SyntaxNode[] {
  return [node, ...childrenOf(node).flatMap((child) => (skip(child) ? [] : descendants(child, skip)))];
}

export function calleeOf(node: SyntaxNode): string | undefined {
  return isKind(node, 'call') ? (field(node, 'function') ?? field(node, 'constructor'))?.text : undefined;
}

export function callsOpaquely(node: SyntaxNode): boolean {
  const callee = calleeOf(node);
  return callee !== undefined && !plainCall.test(callee);
}

function namesIn(node: SyntaxNode): string[] {
  if (isPath(node)) return [node.text.replace(/\.(length|size)$/, '')];
  const callee = isKind(node, 'call') ? field(node, 'function') : undefined;
  const receiver = field(callee, 'object');
  const parts = childrenOf(node).filter((child) => child.id !== callee?.id && child.type !== 'property_identifier');
  return [...(receiver && !/^(Math|math)$/.test(receiver.text) ? [receiver] : []), ...parts].flatMap(namesIn);
}

const operations: Readonly<Record<string, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '//': (a, b) => Math.floor(a / b),
  '**': (a, b) => a ** b,
};

function compile(node: SyntaxNode): Expression['evaluate'] {
  const { text } = node;
  const [first, second] = childrenOf(node);
  if (isKind(node, 'number')) return () => Number(text.replace(/_|n$/g, ''));
  if (isPath(node)) return (all) => all[text]?.number ?? all[text.replace(/\.(length|size)$/, '')]?.size;
  const measured = /^len\(([\w.]+)\)$/.exec(text)?.[1];
  if (measured) return (all) => all[measured]?.size;
  if (first && /^(parenthesized|non_null)_expression$/.test(node.type)) return compile(first);
  const operator = field(node, 'operator')?.text ?? '';
  const operate = Object.hasOwn(operations, operator) ? operations[operator] : undefined;
  if (!operate || !first) return () => undefined;
  const [left, right] = second ? [compile(first), compile(second)] : [() => 0, compile(first)];
  return (all) => {
    const [a, b] = [left(all), right(all)];
    return a === undefined || b === undefined ? undefined : operate(a, b);
  };
}

export function readExpression(node: SyntaxNode): Expression {
  return {
    text: node.text,
    names: namesIn(node),
    opaque: descendants(node).some(callsOpaquely),
    evaluate: compile(node),
  };
}

/** One part of a condition that can end a loop. */
export interface ExitCondition extends Expression {
  /** For a comparison: the loop ends when `left - right` has risen, has fallen, or is zero. */
  readonly gap?: { readonly left: Expression; readonly right: Expression; readonly needs: 'rise' | 'fall' | 'zero' };
}

/** The parts of a condition, given the answer that ends the loop. */
export function readExitConditions(node: SyntaxNode, endsWhen: boolean): ExitCondition[] {
  const parts = childrenOf(node);
  const operator = (field(node, 'operator') ?? field(node, 'operators'))?.text ?? '';
  if (/^(parenthesized_expression|expression_statement)$/.test(node.type) || /^(and|or|&&|\|\|)$/.test(operator)) {
    return parts.flatMap((part) => readExitConditions(part, endsWhen));
  }
  if (node.type === 'not_operator' || operator === '!')
    return parts.flatMap((part) => readExitConditions(part, !endsWhen));
  if (/^(true|True|1|;)$/.test(node.text)) return [];
  const [left, right, third] = parts.map(readExpression);
  const whole = readExpression(node);
  if (!left || !right || third || !/^([<>]=?|[!=]==?)$/.test(operator)) {
    const sized: Expression = { ...whole, evaluate: (all) => whole.evaluate(all) ?? all[whole.text]?.size };
    const zero: Expression = { text: '0', names: [], opaque: false, evaluate: () => 0 };
    return [endsWhen ? whole : { ...whole, gap: { left: sized, right: zero, needs: 'zero' } }];
  }
  if (/^[!=]/.test(operator)) {
    return [operator.startsWith('=') === endsWhen ? { ...whole, gap: { left, right, needs: 'zero' } } : whole];
  }
  return [{ ...whole, gap: { left, right, needs: operator.startsWith('>') === endsWhen ? 'rise' : 'fall' } }];
}
