import { withSyntaxTree, type SyntaxNode } from '../../src/system/syntax';

export const mutationKinds = [
  'comparison',
  'arithmetic',
  'logic',
  'number',
  'boolean',
  'text',
  'arguments',
  'omission',
  'constant',
] as const;

/** A change within one line. */
export interface Mutation {
  readonly kind: (typeof mutationKinds)[number];
  readonly line: number;
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** The lines of the function that holds it, or its own line. */
  readonly within: { readonly start: number; readonly end: number };
}

type Change = readonly [Mutation['kind'], SyntaxNode, string];

const swaps = (pairs: string): Map<string, string> =>
  new Map(pairs.split(',').map((pair) => pair.trim().split(' ') as [string, string]));
const operators = {
  comparison: swaps('< <=, <= <, > >=, >= >, == !=, != ==, === !==, !== ==='),
  arithmetic: swaps('+ -, - +, * +, / *, // *, % *, += -=, -= +='),
  logic: swaps('and or, or and, && ||, || &&'),
};
const booleans = swaps('True False, False True, true false, false true');
const operations = /^(binary_(operator|expression)|(comparison|boolean)_operator|augmented_assignment(_expression)?)$/;
const functions = /^(function_(definition|declaration|expression)|method_definition|arrow_function)$/;

/** A regular expression loses a repetition, and any other text its last letter. */
function alterText(text: string): string {
  const pattern = text.replace(/(?<=[\]wsd])[+*]/, '');
  return pattern === text ? text.replace(/(?<=\w{2})[a-z](?=\W*$)/, '') : pattern;
}

function changeOperator(node: SyntaxNode): Change | undefined {
  if (!operations.test(node.parent?.type ?? '')) return undefined;
  for (const kind of ['comparison', 'arithmetic', 'logic'] as const) {
    const other = operators[kind].get(node.type);
    if (other) return [kind, node, other];
  }
  return undefined;
}

function changeFor(node: SyntaxNode): Change | undefined {
  const { type, text, parent } = node;
  if (!node.isNamed) return changeOperator(node);
  if (/^(not_operator|unary_expression)$/.test(type) && /^(not |!)/.test(text))
    return ['logic', node, text.replace(/^(not |!)/, '')];
  if (/^(integer|number)$/.test(type) && /^\d+$/.test(text)) return ['number', node, String(Number(text) + 1)];
  if (/^(true|false)$/.test(type)) return ['boolean', node, booleans.get(text) ?? text];
  const isDocumentOrImport = /^(expression_statement|import_statement|export_statement)$/.test(parent?.type ?? '');
  if (/^(string|regex)$/.test(type) && !isDocumentOrImport) return ['text', node, alterText(text)];
  return changeEffect(node);
}

/** Swaps two arguments, or leaves out a statement. */
function changeEffect(node: SyntaxNode): Change | undefined {
  const { type, parent } = node;
  const [first, second, third] = node.namedChildren;
  if (/^argument(s|_list)$/.test(type) && first?.type === 'identifier' && second?.type === 'identifier' && !third)
    return ['arguments', node, `(${second.text}, ${first.text})`];
  const isEffect = /^(call|call_expression|(augmented_)?assignment(_expression)?)$/.test(first?.type ?? '');
  const hasNeighbours = /block$/.test(parent?.type ?? '') && (parent?.namedChildCount ?? 0) > 1;
  return type === 'expression_statement' && isEffect && hasNeighbours ? ['omission', node, ''] : undefined;
}

/** Every mutation of a file. Outside functions, those of literals count as `constant` and no others are made. */
export async function findMutations(file: string, source: string): Promise<Mutation[]> {
  const mutations: Mutation[] = [];
  const visit = (node: SyntaxNode, holder: SyntaxNode | undefined): void => {
    const [kind, target, text] = node.startPosition.row === node.endPosition.row ? (changeFor(node) ?? []) : [];
    if (kind && target && text !== undefined && text !== target.text && (holder || /number|boolean|text/.test(kind))) {
      const { startPosition, endPosition } = holder ?? target;
      mutations.push({
        kind: holder ? kind : 'constant',
        line: target.startPosition.row + 1,
        start: target.startIndex,
        end: target.endIndex,
        text,
        within: { start: startPosition.row + 1, end: endPosition.row + 1 },
      });
    }
    const inner = node.isNamed && functions.test(node.type) ? node : holder;
    for (const child of node.children) if (child) visit(child, inner);
  };
  await withSyntaxTree(file, source, (root) => visit(root, undefined));
  return mutations;
}
