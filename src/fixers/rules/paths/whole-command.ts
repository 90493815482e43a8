import { childrenOf } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { callsOnStack } from '../calls/failed-call';
import { plainText } from '../code/syntax';
import { codeOf, replace } from '../code/trees';
import { addImport } from '../imports/python/writing';
import type { FileEdit } from '../places';
import type { GuessingRule } from '../rule';
import { exists, readMissing } from './missing';

const starters = /^(?:run|call|Popen|check_call|check_output|(?:spawn|execFile)(?:Sync)?)$/;

/** A program and its arguments in one string, where no shell splits them. A line that needs a shell is left alone. */
export const wholeCommand: GuessingRule = async (input) => {
  const { program = '' } = readMissing(input.failure);
  const [, name] = /^([\w./+-]+) +[^|&;<>*?$`~\\\n]+$/.exec(program) ?? [];
  // The space may be part of a folder's name.
  if (name === undefined || (name.includes('/') && !(await exists(input, name)))) return undefined;
  const call = (await callsOnStack(input)).find((other) => starters.test(other.name));
  const [given, second] = call?.positional ?? [];
  const edits = given && splitCommand(program, given, second);
  const rootCause = `No shell splits \`${program}\`, so all of it is taken for the program's name. Its words must be a list.`;
  return edits && { guesses: [{ rootCause, edits }], isLikely: true };
};

function splitCommand(program: string, given: SyntaxNode, second?: SyntaxNode): FileEdit[] | undefined {
  const { file, isPython } = codeOf(given);
  const [command = given, another] = given.type === 'list' ? childrenOf(given) : [];
  const isPlain = plainText(command) === program && !/['"]/.test(program);
  if (isPlain) {
    const quote = command.text.at(-1) ?? '';
    const [first = '', ...rest] = program.split(/ +/).flatMap((word) => (word ? quote + word + quote : []));
    const words = [first, ...rest].join(', ');
    if (isPython) return [replace(command, command === given ? `[${words}]` : words)];
    if (second?.type !== 'array') return [replace(given, `${first}, [${rest.join(', ')}]`)];
    const items = [...rest, ...childrenOf(second).map(({ text }) => text)];
    return [replace(given, first), replace(second, `[${items.join(', ')}]`)];
  }
  if (!isPython) return undefined;
  const hasImport = file.imports.some(({ local }) => local === 'shlex');
  const replacements = hasImport ? [] : [addImport(file, { module: 'shlex' }, given.startIndex)];
  const split = `shlex.split(${command.text})`;
  return [{ file, replacements }, another ? replace(command, `*${split}`) : replace(given, split)];
}
