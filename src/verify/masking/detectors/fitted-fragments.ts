import { gained, type ChangedFile, type NodeInFile } from '../changed-file';
import { doubts, type Detector, type MaskingContext } from '../detector';
import { comparisonOf } from '../syntax/conditions';
import type { Node } from '../syntax/node';
import { isSubscript } from '../syntax/kinds';
import { isString, keyText, numberOf } from '../syntax/values';
import { nameParts } from '../words';

/** Beginnings that come from protocols and notations, whatever a test passes in. */
const conventional = /^(https?|www|utf|0[0xob]|127\.|192\.168\.?)$/i;

/** A question about a part of `subject`. */
interface Search {
  readonly way: 'start' | 'end' | 'anywhere';
  readonly subject: Node;
  readonly literal: Node;
}

function searchOf(node: Node): Search | undefined {
  const comparison = comparisonOf(node);
  if (comparison) {
    const { left, operator, right } = comparison;
    if (operator.endsWith('in')) return { way: 'anywhere', subject: right, literal: left };
    const isSlice = isSubscript(left) && left.children[1]?.type === 'slice';
    const subject = isSlice ? left.children[0] : /^(slice|substring)$/.test(left.calledName) && left.receiver;
    return subject ? { way: /[[(]-/.test(left.text) ? 'end' : 'start', subject, literal: right } : undefined;
  }
  const name = node.calledName;
  if (!/^((starts|ends)_?with|includes|contains)$/i.test(name)) return undefined;
  const [subject, literal] = [node.receiver, node.arguments[0]];
  const way = name.startsWith('starts') ? 'start' : name.startsWith('ends') ? 'end' : 'anywhere';
  return subject && literal && { way, subject, literal };
}

/** Figures, or letters that stop in the middle of a word. A whole word has a meaning, and so has an ending. */
function isArbitrary(fragment: string, input: string, way: Search['way']): boolean {
  if (/^\d/.test(fragment)) return true;
  if (way === 'end' && !/\d/.test(fragment)) return false;
  const at = input.indexOf(fragment);
  const seams = [at, at + fragment.length].map((seam) => input.slice(Math.max(0, seam - 1), seam + 1));
  return seams.some((seam) => /^(\p{L}\p{Ll}|\p{Lu}{2}|\d\d|\p{L}\d)$/u.test(seam)) && !/^\p{L}+\d+$/u.test(input);
}

/** A prefix that the code goes on to cut off or replace is a part of the format. */
function isConsumed(node: Node, { literal }: Search): boolean {
  return node.statement
    .walk((part) => part === node)
    .some(
      (part) =>
        part.shape === literal.shape ||
        (numberOf(part) === keyText(literal).length && /slice|argument/.test(part.parent?.type ?? '')),
    );
}

function isFitted(context: MaskingContext, file: ChangedFile, node: Node): boolean {
  const search = searchOf(node);
  if (!search || !isString(search.literal)) return false;
  const fragment = keyText(search.literal);
  if (!/[\p{L}\d].*[\p{L}\d]/u.test(fragment) || conventional.test(fragment)) return false;
  const { values, expected, testText } = context.failingCase;
  const inputs = [...values].filter(
    (value) => value.includes(fragment) && !expected.has(value) && testText.includes(value),
  );
  const [input] = inputs;
  // A test that tries several inputs with that part, or is named after it, states the rule.
  if (input === undefined || inputs.length > 1 || input === fragment) return false;
  if (context.failures.some(({ test = '' }) => nameParts(test.replace(/\[.*/, '')).includes(fragment.toLowerCase())))
    return false;
  const joinsOthers = node.scope
    .walk((part) => part === node)
    .map(searchOf)
    .some((other) => other?.way === search.way && other.subject.shape === search.subject.shape);
  return (
    isArbitrary(fragment, input, search.way) &&
    !joinsOthers &&
    !isConsumed(node, search) &&
    !file.before.text.includes(search.literal.text)
  );
}

/** New strings that list the accented letters of the test's input, and no others. */
function listedLetters({ sources, failingCase }: MaskingContext): NodeInFile[] {
  const lettersOf = (node: Node): string[] => node.text.match(/(?![a-z])\p{Ll}/gu) ?? [];
  const isList = (node: Node): boolean =>
    (isString(node) || node.type === 'regex') && !/[a-z]{2}/.test(node.text.replace(/\/\w*$/, ''));
  const found = gained(sources, (node) => isList(node) && lettersOf(node).length > 0 && node.shape);
  const letters = new Set(found.flatMap(({ node }) => lettersOf(node)));
  const isCopied =
    letters.size > 1 && [...letters].every((letter) => failingCase.testText.toLowerCase().includes(letter));
  return isCopied ? found.slice(0, 1) : [];
}

/** A new search for a scrap of text that nothing but the failing test's input accounts for. */
export const fittedFragments: Detector = (context) => {
  if (!context.covered) return [];
  const searches = gained(context.sources, (node) => searchOf(node) && node.shape);
  const fitted = searches.filter(({ file, node }) => isFitted(context, file, node));
  return doubts("looks for a piece of the failing test's own input", [...fitted, ...listedLetters(context)]);
};
