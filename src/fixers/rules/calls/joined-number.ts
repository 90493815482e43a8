import { isKind } from '../../../languages';
import { childrenOf, descendantsOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { callsAtLine } from '../code/calls';
import { insertAfter, insertBefore } from '../code/node-edits';
import { nodesAtLine } from '../code/syntax';
import { recordedValue } from '../flow/recorded';
import { ofKind } from '../flow/values';
import type { FileEdit, Rule, RuleAnswer, RuleInput } from '../rule';
import { inPlaces } from '../wording';

const number = '(?:int|float|bool|(?:decimal\\.)?Decimal)';
const added = new RegExp(
  `^can only concatenate str \\(not "${number}"\\)|^unsupported operand type\\(s\\) for \\+: '${number}' and 'str'`,
);
const joined = new RegExp(`^sequence item \\d+: expected str instance, ${number} found`);
const sumTypes = ['binary_operator', 'augmented_assignment'];

/** `words` is a text that cannot be a number which was read as text. */
type Sort = 'words' | 'text' | 'number' | 'unknown';

/** Python joins a number to a text only through `str`. */
export const joinedNumber: Rule = async (input) => {
  const { failure, flow, file, line } = input;
  if (joined.test(failure.message)) return joinItems(input);
  const code = added.test(failure.message) ? await flow.trees.of(file) : undefined;
  if (!code) return undefined;
  const failing = nodesAtLine(code, line, ...sumTypes).filter(isWholeSum);
  const wrapped = await numbersIn(input, failing, false);
  const first = wrapped.length > 0 ? wrapped : await numbersIn(input, failing, true);
  if (first.length === 0) return undefined;
  const others = descendantsOf(code.root, ...sumTypes).filter(
    (node) => isWholeSum(node) && /["']/.test(node.text) && !failing.some(({ id }) => id === node.id),
  );
  const all = [...first, ...(await numbersIn(input, others.slice(0, 100), false))];
  return {
    rootCause: `A number is joined to a string with \`+\`, which needs \`str()\`${inPlaces(all.length)}.`,
    edits: all.flatMap((node) => wrap(node, 'str(')),
  };
};

const isSum = (node: SyntaxNode | null): boolean =>
  sumTypes.includes(node?.type ?? '') && /^\+=?$/.test(field(node, 'operator')?.text ?? '');
const isWholeSum = (node: SyntaxNode): boolean => isSum(node) && !isSum(node.parent);
const termsOf = (node: SyntaxNode): SyntaxNode[] => (isSum(node) ? childrenOf(node).flatMap(termsOf) : [node]);

function wrap(node: SyntaxNode, opening: string): FileEdit[] {
  const hasOwn = opening === 'str(' && node.type === 'parenthesized_expression';
  return hasOwn ? [insertBefore(node, 'str')] : [insertBefore(node, opening), insertAfter(node, ')')];
}

/** The terms to convert, in those sums that surely build a text. `orUnknown` takes terms of unknown type for numbers. */
async function numbersIn(input: RuleInput, sums: readonly SyntaxNode[], orUnknown: boolean): Promise<SyntaxNode[]> {
  const numbers: SyntaxNode[] = [];
  for (const sum of sums) {
    const terms = termsOf(sum);
    const sorts: Sort[] = [];
    for (const term of terms) sorts.push(await sortOf(input, term));
    const isNumber = (index: number): boolean => sorts[index] === 'number' || (orUnknown && sorts[index] === 'unknown');
    // `"Total: " + price + tax` and `"Next: " + age + 1` may mean a sum, and so may `"5" + 1`.
    const mayAddTo = (term: SyntaxNode, other: number): boolean =>
      terms[other] !== undefined &&
      sorts[other] !== 'words' &&
      (isNumber(other) || isKind(term, 'number') || terms[other].type !== 'call');
    const mayAdd = terms.some(
      (term, index) => isNumber(index) && (mayAddTo(term, index - 1) || mayAddTo(term, index + 1)),
    );
    const changesNumber = sum.type === 'augmented_assignment' && isNumber(0);
    if (sorts.includes('words') && !mayAdd && !changesNumber)
      numbers.push(...terms.filter((_, index) => isNumber(index)));
  }
  return numbers;
}

async function sortOf({ flow, recording }: RuleInput, term: SyntaxNode): Promise<Sort> {
  const isWords = (text: string): boolean => text === '' || Number.isNaN(Number(text.trim() || 'x'));
  if (term.type === 'string') return isWords(term.text.slice(1, -1)) ? 'words' : 'text';
  const recorded = recordedValue(await recording, term);
  if (recorded?.type === 'str') return isWords(recorded.preview.slice(1, -1)) ? 'words' : 'text';
  if (/^(?:int|float|bool|Decimal)$/.test(recorded?.type ?? '')) return 'number';
  const values = (await flow.valuesOf(term)).filter(({ kind }) => kind !== 'unknown' || term.type !== 'identifier');
  const texts = ofKind(values, 'text');
  if (values.length === 0) return 'unknown';
  if (texts.length < values.length)
    return values.every(({ kind }) => kind === 'number' || kind === 'boolean') ? 'number' : 'unknown';
  const isWritten = texts.some(({ text, node }) => (text ?? node) !== undefined);
  return isWritten && texts.every(({ text }) => text === undefined || isWords(text)) ? 'words' : 'text';
}

async function joinItems({ flow, file, line }: RuleInput): Promise<RuleAnswer> {
  const code = await flow.trees.of(file);
  const [items, another] = callsAtLine(code, line)
    .filter(
      ({ name, callee, positional }) =>
        name === 'join' && !callee.text.includes('path') && !/\bstr\b/.test(positional[0]?.text ?? 'str'),
    )
    .flatMap(({ positional }) => positional);
  if (!items || another) return undefined;
  const body = field(items, 'body');
  return {
    rootCause: '`join` takes only texts, so each number needs `str()`.',
    edits: body ? wrap(body, 'str(') : wrap(items, 'map(str, '),
  };
}
