import { homedir } from 'node:os';
import { callTypes, nodeTypes } from '../../../languages';
import { ancestorOf, descendantsOf, field, holdsLine, spanOf } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { callsOnStack } from '../calls/failed-call';
import { readCall } from '../code/calls';
import { editAt, fillForm, replaceNode } from '../code/node-edits';
import { holds, lettersOf, nodesAtLine, plainText, statementOf } from '../code/syntax';
import { codeOf, mentionsOf, type Code } from '../code/trees';
import { codesAround } from '../codes-around';
import { addImport } from '../imports/python/writing';
import { addImport as addScriptImport, quoted } from '../imports/script/writing';
import type { FileEdit, GuessingRule, RuleFix, RuleInput } from '../rule';
import { existsNearby, readingCall, readMissing } from './missing';

/** A path that the code builds wrongly, while the file that it means is there. */
export const wrongPath: GuessingRule = async (input) => {
  const { file: wanted } = readMissing(input.failure);
  const code = wanted === undefined ? undefined : await input.flow.trees.of(input.file);
  if (wanted === undefined || !code || wanted.length > 500) return undefined;
  const calls = nodesAtLine(code, input.line, ...callTypes).filter((node) => holdsLine(spanOf(node), input.line));
  const [argument] = readingCall(calls.map(readCall))?.positional ?? [];
  const found = [
    ...(argument ? await untidyPath(input, wanted, argument) : []),
    ...(await missingSlash(input, wanted)),
  ];
  const listed = /[\\/]/.test(wanted) ? [] : await listedName(input);
  return { guesses: [...found, ...listed], isLikely: found.length === 1 };
};

async function untidyPath(input: RuleInput, wanted: string, argument: SyntaxNode): Promise<RuleFix[]> {
  const code = codeOf(argument);
  if (wanted !== wanted.trim() && (await existsNearby(input, wanted.trim()))) {
    const edit = fillForm(code.isPython ? '$.strip()' : '$.trim()', argument, argument, []);
    return edit ? [{ rootCause: 'The path still has a line end or a space around it.', edits: [edit] }] : [];
  }
  if (code.isPython && wanted.startsWith('~/') && (await existsNearby(input, homedir() + wanted.slice(1)))) {
    const edits = await throughPathModule(input, argument, `expanduser(${argument.text})`);
    return [{ rootCause: 'Only a shell reads `~` as the home folder, so the code must expand it.', edits }];
  }
  if (!/[\\\p{Cc}]/u.test(wanted)) return [];
  const guesses: RuleFix[] = [];
  for (const letters of descendantsOf(code.root, 'string').filter(({ text }) => /^r?["'].*\\/.test(text))) {
    const text = letters.text.replace(/\\+/g, '/');
    if (!(await existsNearby(input, text.replace(/^r?.|.$/g, '')))) continue;
    const rootCause = 'A backslash does not separate folders here. A slash does on every system.';
    guesses.push({ rootCause, edits: [replaceNode(letters, text)] });
  }
  return guesses;
}

/** Where two parts of a text meet, with the fixed text on either side. */
interface Joint {
  readonly edit: FileEdit;
  readonly node: SyntaxNode;
  readonly before?: string;
  readonly after?: string;
}

async function missingSlash(input: RuleInput, wanted: string): Promise<RuleFix[]> {
  for (let cut = 1; cut < wanted.length; cut++) {
    const [head, tail] = [wanted.slice(0, cut), wanted.slice(cut)];
    if (!(await existsNearby(input, `${head}/${tail}`))) continue;
    const rank = ({ node, before, after }: Joint): number =>
      (before ?? after) ? 0 : 1 + Math.abs(spanOf(node).start - input.line);
    return (await codesAround(input))
      .flatMap(jointsIn)
      .filter(({ before = '', after = '' }) => head.endsWith(before) && tail.startsWith(after))
      .sort((a, b) => rank(a) - rank(b))
      .map(({ edit }) => ({ rootCause: `The path lacks the slash before \`${tail}\`.`, edits: [edit] }));
  }
  return [];
}

function jointsIn({ root, file }: Code): Joint[] {
  const slashAt = (node: SyntaxNode, at: number): FileEdit => editAt(node, at, at, '/');
  const sums = descendantsOf(root, 'binary_operator', 'binary_expression').flatMap((node): Joint[] => {
    const [left, right] = [field(field(node, 'left'), 'right') ?? field(node, 'left'), field(node, 'right')];
    if (!left || !right || field(node, 'operator')?.text !== '+') return [];
    const [before, after] = [plainText(left), plainText(right)];
    if (after) return [{ node, before, after, edit: slashAt(node, lettersOf(right).startIndex) }];
    if (before) return [{ node, before, edit: slashAt(node, lettersOf(left).endIndex) }];
    return [{ node, edit: editAt(node, right.startIndex, right.startIndex, `${quoted(file, '/')} + `) }];
  });
  const parts = descendantsOf(root, ...nodeTypes('interpolation'), 'string_content', 'string_fragment');
  const fixed = (node: SyntaxNode): string | undefined => (node.type.startsWith('string') ? node.text : undefined);
  const inside = parts.flatMap((node) => {
    const next = node.nextNamedSibling;
    if (!next || next.type === 'string_end') return [];
    return [{ node, before: fixed(node), after: fixed(next), edit: slashAt(node, node.endIndex) }];
  });
  return [...sums, ...inside];
}

/** A listing gives bare names. Any variable that is passed on from below one may be such a name. */
async function listedName(input: RuleInput): Promise<RuleFix[]> {
  const guesses: RuleFix[] = [];
  for (const { node, positional } of await callsOnStack(input)) {
    const listing = descendantsOf(codeOf(node).root, ...callTypes)
      .map(readCall)
      .findLast(
        (call) =>
          /^(?:listdir|walk|readdir(?:Sync)?)$/.test(call.name) && call.node.startIndex < statementOf(node).endIndex,
      );
    // `os.walk` gives each folder first, then its names.
    const folder = listing?.name === 'walk' ? field(listing.node.parent, 'left')?.firstChild : listing?.positional[0];
    const [name] = positional;
    if (!folder || !name || name.equals(folder) || !nodeTypes('name', 'member').includes(name.type)) continue;
    const uses = [name, ...mentionsOf(name).filter((use) => !use.equals(name) && isOpened(use, name))];
    const edits = await Promise.all(
      uses.map((use) => throughPathModule(input, use, `join(${folder.text}, ${use.text})`)),
    );
    guesses.push({
      rootCause: `\`${listing?.name}\` gives bare names, so \`${name.text}\` must be joined to its folder.`,
      edits: edits.flat(),
    });
  }
  return guesses;
}

/** Whether, in the same loop, the name is given to another file function. `isfile` would say no, and fail nowhere. */
function isOpened(use: SyntaxNode, failed: SyntaxNode): boolean {
  const call = use.parent?.parent;
  if (!call || !callTypes.includes(call.type) || !readCall(call).positional[0]?.equals(use)) return false;
  const loop = ancestorOf(failed, nodeTypes('loop', 'comprehension', 'function', 'lambda'));
  return (
    holds(loop, use) &&
    /^(?:open|is(?:file|dir)|exists|get(?:size|mtime)|l?stat|readFile)(?:Sync)?$/.test(readCall(call).name)
  );
}

/** Replaces a node by a call into `os.path` or `node:path`, with the import if the file lacks it. */
async function throughPathModule({ codebase }: RuleInput, node: SyntaxNode, call: string): Promise<FileEdit[]> {
  const { file, isPython } = codeOf(node);
  const edit = replaceNode(node, `${isPython ? 'os.' : ''}path.${call}`);
  if (file.imports.some(({ local }) => (isPython ? /^os\b/ : /^path$/).test(local ?? ''))) return [edit];
  if (isPython) return [edit, { file, replacements: [addImport(file, { module: 'os' }, node.startIndex)] }];
  const specifier = { imported: 'default', local: 'path' };
  const { replacement } = await addScriptImport(codebase, file, specifier, 'node:path', node.startIndex);
  return [edit, { file, replacements: [replacement] }];
}
