import { nodeTypes } from '../../../languages';
import { descendantsOf, field } from '../../../languages/nodes';
import { wordPattern } from '../../../system/text';
import type { SyntaxNode } from '../../../languages/syntax';
import { replaceNode } from '../code/node-edits';
import { lastName, nodesAtLine } from '../code/syntax';
import { codeOf, type Code } from '../code/trees';
import { standardSuccessor } from '../known/python';
import { readMessage, type FileEdit, type GuessingRule, type RuleInput } from '../rule';
import { inPlaces } from '../wording';

/** A quoted word is a name of the program's own, such as the attribute `removed`. */
const saysRemoved = (message: string): boolean =>
  /(?<![\w.'"`])(?:removed|deprecated|renamed|replaced|no longer|instead)(?![\w'"`]|\.\w| is not)/i.test(message);
const successor = String.raw`['"\x60]?(?<successor>[A-Za-z_$][\w$]*(?:\.[\w$]+)*)(?:\(\)|=)?['"\x60]?`;
const successorHints = [
  new RegExp(String.raw`\b[Uu]se (?:the )?${successor}(?: \w+)? (?:instead|by itself)`),
  new RegExp(
    String.raw`\b(?:renamed(?: to)?|replaced (?:by|with)|in favou?r of|[Uu]se) ${successor}(?:[.,;]?$|[.,;] | in )`,
    'm',
  ),
];

/** A name that its library removed, where the error or Python's history gives the one that took its place. */
export const removedName: GuessingRule = async (input) => {
  const { failure, flow } = input;
  const { told, successor: meant } = readSuccessor(input) ?? {};
  const old = told === undefined ? undefined : await findOld(input, told);
  if (told === undefined || !old) return undefined;
  // A look-alike is no stand-in for a name that is known to be gone, so no later rule may offer one.
  const isGone = failure.type === 'AttributeError' && saysRemoved(failure.message);
  const otherwise = isGone ? { rootCause: failure.message.slice(0, 500), choices: [] } : undefined;
  if (meant === undefined) return otherwise;
  const others = await flow.trees.mentioning(codeOf(old), nameOf(old));
  const edits = others.flatMap((other) => usesOf(old, other)).map((node) => rewrite(node, meant, failure.message));
  const rootCause = `\`${nameOf(old)}\` is gone, and \`${meant}\` took its place${inPlaces(edits.length)}.`;
  return { guesses: [{ rootCause, edits }], isLikely: true, otherwise };
};

/** The keyword, member or imported name that `told` speaks of, in the innermost frames. */
async function findOld({ flow, frames }: RuleInput, told: string): Promise<SyntaxNode | undefined> {
  // In `np.NaN`, the name that is gone is the last.
  const isTold = (node: SyntaxNode): boolean =>
    new RegExp(`${wordPattern(nameOf(node)).source}(?!\\.\\w)`, 'u').test(told);
  for (const { file, line } of (await frames()).slice(0, 3)) {
    const code = await flow.trees.of(file);
    if (!code || /^\s*(?:raise|throw)\b/.test(file.lines[line - 1] ?? '')) continue;
    const isImported = ({ text }: SyntaxNode): boolean => file.imports.some(({ imported }) => imported === text);
    const old = [
      ...nodesAtLine(code, line, 'keyword_argument'),
      ...nodesAtLine(code, line, ...nodeTypes('member')).toReversed(),
      ...nodesAtLine(code, line, 'identifier').filter(isImported),
    ].find(isTold);
    if (old) return old;
  }
  return undefined;
}

const nameOf = (node: SyntaxNode): string => field(node, 'name')?.text ?? lastName(node);

/** `told` is the part of the message that names what is gone. */
function readSuccessor({ failure }: RuleInput): { told: string; successor?: string } | undefined {
  const message = failure.message.slice(0, 2_000);
  const stated = successorHints.map((pattern) => pattern.exec(message)).find(Boolean);
  if (saysRemoved(message)) return { told: message.slice(0, stated?.index), successor: stated?.groups?.successor };
  const { name = '' } = readMessage(failure, [/(?:has no attribute|cannot import name) '(?<name>\w+)'/]);
  const known = standardSuccessor(name, message);
  return known === undefined ? undefined : { told: name, successor: known };
}

/** The same member of the same object, the same keyword of the same function, or the same imported name. */
function usesOf(old: SyntaxNode, { root, file }: Code): SyntaxNode[] {
  const identity = (node: SyntaxNode): string =>
    node.type === 'keyword_argument' ? `${field(node.parent?.parent, 'function')?.text} ${nameOf(node)}` : node.text;
  if (old.type !== 'identifier')
    return descendantsOf(root, old.type).filter((node) => identity(node) === identity(old));
  const all = descendantsOf(root, 'identifier', 'shorthand_property_identifier_pattern');
  const isImported = file.imports.some(({ imported }) => imported === old.text);
  return all.filter((node) => isImported && node.text === old.text && !field(node.parent, 'attribute')?.equals(node));
}

function rewrite(node: SyntaxNode, meant: string, message: string): FileEdit {
  const member = field(node, 'attribute') ?? field(node, 'property');
  if (!member) return replaceNode(field(node, 'name') ?? node, meant.replace(/.*\./, ''));
  if (!meant.includes('.') && /\bbuilt-?in\b|by itself/.test(message)) return replaceNode(node, meant);
  const [first = ''] = meant.split('.');
  const isElsewhere = meant.includes('.') && message.split(wordPattern(first)).length === 2;
  if (isElsewhere && codeOf(node).file.imports.some(({ local }) => local === first)) return replaceNode(node, meant);
  // The message has its own name for the module or class, which the file may not share.
  return replaceNode(member, meant.replace(/^[\w$]+\./, ''));
}
