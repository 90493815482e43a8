import { isKind, nodeTypes } from '../../../languages';
import { ancestorOf, descendantsOf, field, holdsLine, spanOf } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { replaceNode } from '../code/node-edits';
import { statementOf } from '../code/syntax';
import { codeOf, nodeAt, occurrenceOf, sameVariable } from '../code/trees';
import type { Rule } from '../rule';

const message =
  /^Assignment to constant variable|Cannot assign to ['"][^'"]+['"] because it is a constant|^"[^"]+" is read-only/;

interface Reassignment {
  readonly assignment: SyntaxNode;
  readonly name: string;
  readonly keyword: SyntaxNode;
}

/** A `const` that the code goes on to change. */
export const reassignedConstant: Rule = async ({ failure, flow, file, line }) => {
  const code = message.test(failure.message) ? await flow.trees.of(file) : undefined;
  const all = descendantsOf(code?.root, ...nodeTypes('assignment'), 'update_expression').flatMap(constantsChangedBy);
  const failing =
    all.find(({ assignment }) => holdsLine(spanOf(assignment), line)) ??
    all.find(({ assignment }) => holdsLine(spanOf(statementOf(assignment)), line));
  if (!failing) return undefined;
  const { name, keyword, assignment } = failing;
  const allow = { label: `Declare \`${name}\` with \`let\``, edits: [replaceNode(keyword, 'let')] };
  const equals = assignment.child(1);
  if (isComparison(assignment) && equals) {
    const compare = { label: 'Compare with `===`', edits: [replaceNode(equals, '===')] };
    return {
      rootCause: `The condition assigns to the constant \`${name}\`, where a comparison may be meant.`,
      choices: [compare, allow],
    };
  }
  if (isMeantToStay(failing))
    return {
      rootCause: `\`${name}\` is named like a constant, so the assignment may be the mistake.`,
      choices: [allow],
    };
  const doubtful = new Set(
    all.filter((item) => isComparison(item.assignment) || isMeantToStay(item)).map((item) => item.keyword.id),
  );
  const sure = [failing, ...all.filter((item) => !doubtful.has(item.keyword.id))];
  const names = [...new Set(sure.map((item) => `\`${item.name}\``))];
  return {
    rootCause: `${names.join(', ')} ${names.length > 1 ? 'are' : 'is'} declared with \`const\` and then changed, which needs \`let\`.`,
    edits: sure.map((item) => replaceNode(item.keyword, 'let')),
  };
};

const isMeantToStay = ({ name }: Reassignment): boolean => /^[A-Z][A-Z\d_]+$/.test(name);

function isComparison(assignment: SyntaxNode): boolean {
  let outer = assignment.parent;
  while (outer && /^(?:parenthesized|unary)_expression$/.test(outer.type)) outer = outer.parent;
  const isPredicate =
    outer?.type === 'arrow_function' &&
    /\.(?:filter|find\w*|some|every)$/.test(field(outer.parent?.parent, 'function')?.text ?? '');
  return (
    assignment.type === 'assignment_expression' &&
    (isPredicate || /^(?:if_statement|ternary_expression)$/.test(outer?.type ?? ''))
  );
}

function constantsChangedBy(assignment: SyntaxNode): Reassignment[] {
  const target = field(assignment, 'left') ?? field(assignment, 'argument');
  const isVariable = target?.type === 'identifier' || target?.type.endsWith('_pattern');
  const names = isVariable ? descendantsOf(target, 'identifier', 'shorthand_property_identifier_pattern') : [];
  return names.flatMap((node) => {
    const keyword = isKind(node.parent, 'member', 'subscript') ? undefined : declaringKeyword(node);
    return keyword?.text === 'const' ? [{ assignment, name: node.text, keyword }] : [];
  });
}

function declaringKeyword(variable: SyntaxNode): SyntaxNode | undefined {
  const [code, use] = [codeOf(variable), occurrenceOf(variable)];
  const bound = use && sameVariable(code, use).find(({ binding }) => binding);
  if (bound?.binding?.kind !== 'variable' && bound?.binding?.kind !== 'loop') return undefined;
  return field(ancestorOf(nodeAt(code, bound), nodeTypes('declaration', 'loop')), 'kind');
}
