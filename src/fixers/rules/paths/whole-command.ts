import { functionTypes } from '../../../languages';
import { childrenOf } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { callsOnStack } from '../calls/failed-call';
import { replaceNode } from '../code/node-edits';
import { plainText } from '../code/syntax';
import { codeOf } from '../code/trees';
import { addImport } from '../imports/python/writing';
import type { FileEdit } from '../places';
import type { GuessingRule } from '../rule';
import { existsNearby, readMissing } from './missing';

const starters = /^(?:run|call|Popen|check_call|check_output|(?:spawn|execFile)(?:Sync)?)$/;

/** A program and its arguments in one string, where no shell splits them. A line that needs a shell is left alone. */
export const wholeCommand: GuessingRule = async (input) => {
  const { program = '' } = readMissing(input.failure);
  const [, name] = /^([\w./+-]+) +[^|&;<>*?$`~\\\n]+$/.exec(program) ?? [];
  // The space may be part of a folder's name.
  if (name === undefined || (name.includes('/') && !(await existsNearby(input, name)))) return undefined;
  const call = (await callsOnStack(input)).find((other) => starters.test(other.name));
  const [given, second] = call?.positional ?? [];
  const ways = given ? splitCommand(program, given, second) : [];
  const rootCause = `No shell splits \`${program}\`, so all of it is taken for the program's name. Its words must be a list.`;
  return { guesses: ways.map((edits) => ({ rootCause, edits })), isLikely: ways.length === 1 };
};

/** The sets of edits that are worth a run. */
function splitCommand(program: string, given: SyntaxNode, second?: SyntaxNode): FileEdit[][] {
  const { file, isPython } = codeOf(given);
  const [command = given, another] = given.type === 'list' ? childrenOf(given) : [];
  if (plainText(command) === program && !/['"]/.test(program)) {
    const quote = command.text.at(-1) ?? '';
    const words = program.split(/ +/).flatMap((word) => (word ? quote + word + quote : []));
    if (!isPython) return asScriptArguments(words, given, second);
    return [[replaceNode(command, command === given ? `[${words.join(', ')}]` : words.join(', '))]];
  }
  if (!isPython) return [];
  const hasImport = file.imports.some(({ local }) => local === 'shlex');
  const replacements = hasImport ? [] : [addImport(file, { module: 'shlex' }, given.startIndex)];
  const split = `shlex.split(${command.text})`;
  return [[{ file, replacements }, another ? replaceNode(command, `*${split}`) : replaceNode(given, split)]];
}

/** Node takes a list of arguments, options or a callback after the program. */
function asScriptArguments([first = '', ...rest]: string[], given: SyntaxNode, second?: SyntaxNode): FileEdit[][] {
  const inserted = [replaceNode(given, `${first}, [${rest.join(', ')}]`)];
  if (!second || second.type === 'object' || functionTypes.includes(second.type)) return [inserted];
  const isList = second.type === 'array';
  const items = [...rest, ...(isList ? childrenOf(second).map(({ text }) => text) : [`...${second.text}`])];
  const joined = [replaceNode(given, first), replaceNode(second, `[${items.join(', ')}]`)];
  // Options cannot be spread, so a run tells them from a list.
  return isList ? [joined] : [joined, inserted];
}
