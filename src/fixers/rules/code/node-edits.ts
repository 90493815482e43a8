import { isKind } from '../../../languages';
import type { SyntaxNode } from '../../../languages/syntax';
import type { FileEdit } from '../places';
import { isWholeStatement, standsAlone } from './syntax';
import { codeOf } from './trees';

export function editAt(node: SyntaxNode, start: number, end: number, text: string): FileEdit {
  return { file: codeOf(node).file, replacements: [{ start, end, text }] };
}

export const replaceNode = (node: SyntaxNode, text: string): FileEdit =>
  editAt(node, node.startIndex, node.endIndex, text);

export const insertBefore = (node: SyntaxNode, text: string): FileEdit =>
  editAt(node, node.startIndex, node.startIndex, text);

export const insertAfter = (node: SyntaxNode, text: string): FileEdit =>
  editAt(node, node.endIndex, node.endIndex, text);

const isCompound = (node: SyntaxNode): boolean =>
  isKind(node, 'conditional', 'await', 'lambda') || /operator$|^(?:binary|unary)_expression$/.test(node.type);

/** Rewrites `whole` after a form such as `$1 in $`, adding the parentheses that keep its meaning. */
export function fillForm(
  form: string,
  whole: SyntaxNode,
  receiver: SyntaxNode | undefined,
  values: readonly SyntaxNode[],
): FileEdit | undefined {
  if (form.includes(' = ') && !isWholeStatement(whole)) return undefined;
  const isNegated = form.includes(' in ') && whole.parent?.type === 'not_operator';
  const text = (isNegated ? form.replace(' in ', ' not in ') : form).replace(
    /\$(\d?)/g,
    (mark, digit: string, at: number, all: string) => {
      const node = digit === '' ? receiver : values[Number(digit) - 1];
      const isEnclosed =
        /[([:,=] ?$/.test(all.slice(0, at).replace(/==+ $/, '')) && !all.startsWith('.', at + mark.length);
      return node && isCompound(node) && !isEnclosed ? `(${node.text})` : (node?.text ?? '');
    },
  );
  const isOperation = /^not | (?:in|===?|[+*]) /.test(form);
  return replaceNode(
    isNegated && whole.parent ? whole.parent : whole,
    isOperation && !standsAlone(whole) ? `(${text})` : text,
  );
}
