import type { Node } from './node';
import { isCall, isMember, isName, isSubscript, statementsIn } from './kinds';
import { isBlank, isConstant, isNothing, numberOf, scalarOf } from './values';

/**
 * What a condition asks of a value. `empty`: no items, no text, or zero. `short`: too few items. `edge`: an index or
 * number at the end of its range. `falsy`: empty or null, whichever the value is. `absent`: a key or attribute is not
 * there. `type`: the value is of another kind.
 */
export interface ValueTest {
  readonly kind: 'empty' | 'short' | 'edge' | 'falsy' | 'null' | 'absent' | 'no-file' | 'type' | 'other';
  readonly subject: Node;
}

const negated: Readonly<Record<string, string>> = {
  '==': '!=',
  '!=': '==',
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
  in: 'not in',
  'not in': 'in',
};
const mirrored: Readonly<Record<string, string>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
const spellings: Readonly<Record<string, string>> = { '===': '==', is: '==', '!==': '!=', 'is not': '!=' };
const sizeText = /^len\(|\.(length|size)$|\.(len|size|length)\(\)$/;

/** Text that conventionally stands for a missing value or a comment. */
export function isSentinel(text: string): boolean {
  return /^(|\s+|\\[nrt]|\\r\\n|#|\/\/|;|-+|\?|n\/?a|none|null|nil|nan|undefined)$/i.test(text);
}

export function junctionOf(node: Node): 'and' | 'or' | undefined {
  if (node.children.length !== 2) return undefined;
  if (/^(and|&&)$/.test(node.operator)) return 'and';
  return /^(or|\|\|)$/.test(node.operator) ? 'or' : undefined;
}

export function negationOf(node: Node): Node | undefined {
  return /^(not_operator|unary_expression)$/.test(node.type) && /^(not|!)$/.test(node.operator)
    ? node.children[0]
    : undefined;
}

/** A comparison with one spelling of each operator, and any constant on the right. */
export function comparisonOf(node: Node): { left: Node; operator: string; right: Node } | undefined {
  const [left, right] = node.children;
  if (!left || !right || !/^(comparison_operator|binary_expression)$/.test(node.type)) return undefined;
  const operator = spellings[node.operator] ?? node.operator;
  if (!(operator in negated)) return undefined;
  const flip = isConstant(left) && !isConstant(right) && !operator.endsWith('in');
  return flip ? { left: right, operator: mirrored[operator] ?? operator, right: left } : { left, operator, right };
}

/** The value of a condition that cannot vary. */
export function fixedTruthOf(node: Node): boolean | undefined {
  const inner = negationOf(node);
  if (inner) return fixedTruthOf(inner) === undefined ? undefined : !fixedTruthOf(inner);
  const junction = junctionOf(node);
  if (junction)
    return node.children.some((side) => fixedTruthOf(side) === (junction === 'or')) ? junction === 'or' : undefined;
  const comparison = comparisonOf(node);
  if (comparison) {
    const { left, operator, right } = comparison;
    if (left.shape === right.shape && operator === '==') return true;
    if (!isConstant(left) || !isConstant(right)) return undefined;
    const order = Math.sign((numberOf(left) ?? 0) - (numberOf(right) ?? (left.shape === right.shape ? 0 : 1)));
    return operator === '!=' ? order !== 0 : operator.includes(['<', '=', '>'][order + 1] ?? '');
  }
  return isConstant(node) ? !isBlank(node) : undefined;
}

function askSize(operator: string, size: number): ValueTest['kind'] {
  if (operator.startsWith('>')) return 'other';
  if (operator === '!=') return size === 0 ? 'other' : 'short';
  const most = operator === '<' ? size - 1 : size;
  if (most === 0) return 'empty';
  return most === 1 || operator !== '==' ? 'short' : 'other';
}

function askComparison(left: Node, operator: string, right: Node): ValueTest['kind'] {
  const number = numberOf(right);
  if (/^typeof\b/.test(left.text)) return /undefined|function/.test(right.text) ? 'absent' : 'type';
  if (/^type\(/.test(left.text)) return 'type';
  if (isNothing(right)) return operator === '==' ? 'null' : 'other';
  if (operator === 'not in') return 'absent';
  if (operator === 'in') return right.children.length > 0 && right.children.every(isBoundaryValue) ? 'empty' : 'other';
  if (sizeText.test(left.text) && number !== undefined) return askSize(operator, number);
  if (/\blen\(|\.(length|size|len)\b/.test(left.text + ' ' + right.text) && operator !== '!=') return 'edge';
  if (operator === '==' && isBoundaryValue(right)) return 'empty';
  return number !== undefined && Math.abs(number) <= 2 && /^(<|<=|==)$/.test(operator) ? 'edge' : 'other';
}

function isBoundaryValue(node: Node): boolean {
  return (isBlank(node) && scalarOf(node) !== 'false') || isSentinel(scalarOf(node) ?? 'other');
}

function askCall(call: Node, holds: boolean): ValueTest['kind'] {
  const name = call.calledName;
  if (/^(is_?empty|is_?blank|isspace)$/i.test(name)) return holds ? 'empty' : 'other';
  if (/^(is_?nan|isna|isnull|is_none)$/i.test(name)) return holds ? 'null' : 'other';
  if (/^starts_?with$/i.test(name)) return holds && call.arguments.every(isBoundaryValue) ? 'empty' : 'other';
  if (/^(isinstance|isArray|isInteger|isFinite|is(digit|numeric|decimal))$/.test(name)) return 'type';
  if (holds) return 'other';
  if (/^(len|[lr]?strip|trim|any)$/.test(name)) return 'empty';
  if (/^(exists|existsSync|isfile|is_file|isdir|is_dir)$/.test(name)) return 'no-file';
  return /^(has|get|hasattr|getattr|callable|hasOwn(Property)?|contains(Key|_key))$/.test(name) ? 'absent' : 'other';
}

/** What is known of the values when `condition` comes out as `holds`: one question for each of its parts. */
export function questionsOf(condition: Node, holds: boolean): ValueTest[] {
  const inner = negationOf(condition);
  if (inner) return questionsOf(inner, !holds);
  if (junctionOf(condition)) return condition.children.flatMap((side) => questionsOf(side, holds));
  const comparison = comparisonOf(condition);
  if (comparison) {
    const operator = holds ? comparison.operator : (negated[comparison.operator] ?? '');
    return [{ kind: askComparison(comparison.left, operator, comparison.right), subject: comparison.left }];
  }
  if (isCall(condition)) return [{ kind: askCall(condition, holds), subject: condition.receiver ?? condition }];
  let kind: ValueTest['kind'] = 'other';
  if (condition.operator === 'instanceof') kind = 'type';
  else if (condition.text.endsWith('.empty')) kind = holds ? 'empty' : 'other';
  else if (!holds && sizeText.test(condition.text)) kind = 'empty';
  else if (!holds && (isName(condition) || isMember(condition) || isSubscript(condition))) kind = 'falsy';
  return [{ kind, subject: condition }];
}

/** Whether all that `condition` coming out as `holds` says of the values is of these kinds. */
export function asksOnly(condition: Node, holds: boolean, ...kinds: ValueTest['kind'][]): boolean {
  return questionsOf(condition, holds).every(({ kind }) => kinds.includes(kind));
}

export interface Branch {
  readonly node: Node;
  readonly condition: Node;
  readonly whenTrue: readonly Node[];
  readonly whenFalse: readonly Node[];
  /** A conditional expression, whose arms are values. */
  readonly isExpression: boolean;
}

export function branchOf(node: Node): Branch | undefined {
  if (node.type === 'conditional_expression') {
    const [yes, condition, no] = node.children;
    return yes && condition && no && { node, condition, whenTrue: [yes], whenFalse: [no], isExpression: true };
  }
  const condition = /^(if_statement|if_expression|elif_clause|ternary_expression)$/.test(node.type)
    ? node.child('condition')
    : undefined;
  if (!condition) return undefined;
  const chain = node.type === 'elif_clause' ? (node.parent?.children ?? []) : node.children;
  const alternatives = chain.filter((child) => child.field === 'alternative' && child.start > node.start);
  return {
    node,
    condition,
    whenTrue: statementsIn(node.child('consequence')),
    whenFalse: alternatives.flatMap(statementsIn),
    isExpression: node.type === 'ternary_expression',
  };
}

/** The branches that decide whether `node` runs, innermost first, within its function. */
export function branchesAround(node: Node): (Branch & { side: boolean })[] {
  const { scope } = node;
  return node.ancestors().flatMap((ancestor) => {
    const branch = scope.contains(ancestor) ? branchOf(ancestor) : undefined;
    if (!branch || branch.condition.contains(node)) return [];
    return { ...branch, side: branch.whenTrue.some((statement) => statement.contains(node)) };
  });
}
