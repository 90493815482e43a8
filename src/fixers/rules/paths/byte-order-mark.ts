import { callTypes } from '../../../languages';
import { descendantsOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { readCall } from '../code/calls';
import { insertAfter, replaceNode } from '../code/node-edits';
import { lettersOf, plainText } from '../code/syntax';
import { codeOf } from '../code/trees';
import { codesAround } from '../codes-around';
import { missesOf } from '../members/find-miss';
import type { FileEdit, GuessingRule } from '../rule';

/** A data file starts with a byte order mark, which sticks to its first heading or value. */
export const unreadByteOrderMark: GuessingRule = async (input) => {
  const isStated = /Unexpected UTF-8 BOM|\\ufeff|\uFEFF/.test(input.failure.message);
  const misses = isStated ? [] : await missesOf(input);
  const isMarked = misses.some(({ lookup, recorded }) => recorded?.keys?.includes(`\uFEFF${lookup.name}`));
  if (!isStated && !isMarked) return undefined;
  const edits = (await codesAround(input))
    .flatMap(({ root }) => descendantsOf(root, ...callTypes))
    .flatMap((node) => (codeOf(node).isPython ? readAsMarked(node) : dropMark(node)));
  const rootCause = 'The data file starts with a byte order mark, which must be dropped as it is read.';
  return { guesses: edits.map((edit) => ({ rootCause, edits: [edit] })) };
};

function readAsMarked(node: SyntaxNode): FileEdit[] {
  const { name, positional, keywords } = readCall(node);
  const list = field(node, 'arguments');
  if (!list || !/^(?:open|read_text)$/.test(name) || /["'][rt]*[wabx][rbt+]*["']/.test(list.text)) return [];
  const encoding = field(keywords.get('encoding'), 'value');
  if (encoding)
    return /^utf-?8$/i.test(plainText(encoding) ?? '') ? [replaceNode(lettersOf(encoding), 'utf-8-sig')] : [];
  const last = [...keywords.values()].at(-1) ?? positional.at(-1);
  return [last ? insertAfter(last, ', encoding="utf-8-sig"') : replaceNode(list, '(encoding="utf-8-sig")')];
}

const dropMark = (node: SyntaxNode): FileEdit[] =>
  readCall(node).name === 'readFileSync' && /utf-?8/i.test(node.text)
    ? [insertAfter(node, ".replace(/^\\uFEFF/, '')")]
    : [];
