import type { SourceFile } from '../../../context/code/codebase';
import { wordPattern } from '../../../system/text';
import { insert, insertBelow, offsetOf, replace } from '../edits';
import { isTypoFor } from '../imports/likeness';
import { answer, type Option } from '../options';
import { readMessage, type Replacement, type Rule, type RuleInput } from '../rule';
import { rustSuggestions, type Suggestion } from './rust-suggestion';

const renamings = [
  /['‘](?<written>[\w$]+)['’](?: undeclared| was not declared| does not name| does not exist|; did you| in '|\. Did you).*?[Dd]id you mean(?: to write)? ['‘](?:\w+::)*(?<meant>[\w$]+)['’]\?/s,
  /['‘](?<written>[\w$]+)['’][;.] [Dd]id you mean(?: to write)? ['‘](?:\w+::)*(?<meant>[\w$]+)['’]\?/,
  /\.(?<written>\w+) undefined \(.*but does have (?:field |method )?(?<meant>\w+)\)/,
];

/** What tsc, rustc, gcc, clang, javac or Go itself proposes, where it gives the exact text. */
export const compilerSuggestion: Rule = async (input) => {
  const { failure, file } = input;
  if (failure.type !== null && !/^TS\d+$/.test(failure.type)) return undefined;
  const suggestions =
    failure.language === 'rust' ? rustSuggestions(input) : [...renaming(input), ...literal(input), ...fixIts(input)];
  const options = suggestions.map(({ label, replacements, sure }): Option => ({
    label: label.charAt(0).toUpperCase() + label.slice(1),
    reason: `as it suggests, ${label}`,
    sure: sure && suggestions.length === 1,
    edits: () => [{ file, replacements }],
  }));
  return answer(`The compiler rejects line ${input.line} of ${file.path}`, options);
};

/** A compiler offers the nearest name whatever it means, so it is sure only for a plain typo. */
function renaming({ failure, file, line }: RuleInput): Suggestion[] {
  const { written, meant } = readMessage(failure, renamings);
  if (written === undefined || meant === undefined) return [];
  const isNative = failure.language === 'c' || failure.language === 'cpp';
  // gcc reports an undeclared name once for a whole function.
  const last = isNative ? file.lines.findIndex((text, index) => index >= line - 1 && text.startsWith('}')) + 1 : line;
  const replacements = placesOfWord(file, written, line, Math.max(line, last)).map((range) => replace(range, meant));
  return replacements.length > 0
    ? [{ label: `write \`${meant}\` for \`${written}\``, replacements, sure: isTypoFor(written, meant) }]
    : [];
}

/** tsc offers the nearest member of a union of strings. */
function literal({ failure, file, line }: RuleInput): Suggestion[] {
  const { written, meant } = readMessage(failure, [
    /[Tt]ype '"(?<written>[^"\\]+)"' is not (?:assignable|comparable) .*Did you mean '"(?<meant>[^"\\]+)"'\?/,
  ]);
  if (written === undefined || meant === undefined) return [];
  const start = offsetOf(file.text, line);
  const replacements = [...(file.lines[line - 1] ?? '').matchAll(/(["'`])(.*?)\1/g)]
    .filter((match) => match[2] === written)
    .map(({ index }) => replace({ start: start + index + 1, end: start + index + 1 + written.length }, meant));
  return replacements.length > 0
    ? [{ label: `write \`"${meant}"\` for \`"${written}"\``, replacements, sure: isTypoFor(written, meant) }]
    : [];
}

/** Where a word stands in some lines, outside strings and comments. */
function placesOfWord(file: SourceFile, word: string, first: number, last: number): { start: number; end: number }[] {
  const from = offsetOf(file.text, first);
  const pattern = new RegExp(
    String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|//.*|/\*[^]*?\*/|${wordPattern(word).source}`,
    'gu',
  );
  return [...file.text.slice(from, offsetOf(file.text, last + 1)).matchAll(pattern)]
    .filter((match) => match[0] === word)
    .map(({ index }) => ({ start: from + index, end: from + index + word.length }));
}

const one = (label: string, ...replacements: Replacement[]): Suggestion[] => [{ label, replacements, sure: true }];

const fixIts = (input: RuleInput): Suggestion[] => typeScriptFix(input) ?? nativeFix(input) ?? missingSemicolon(input);

function typeScriptFix({ failure: { message }, file, line, column = 1 }: RuleInput): Suggestion[] | undefined {
  const code = file.lines[line - 1] ?? '';
  const at = offsetOf(file.text, line, column);
  const member = /Did you mean the (?:instance|static) member '([\w$]+\.)/.exec(message)?.[1];
  if (member) return one(`put \`${member}\` before the name`, insert(at, member));
  if (message.includes("Did you mean to include 'new'?")) return one('add `new`', insert(at, 'new '));
  if (/Did you mean 'typeof [\w$]+'\?/.test(message)) return one('add `typeof`', insert(at, 'typeof '));
  if (
    /must be imported using a type-only import|requires using 'export type'/.test(message) &&
    /[{,]\s*$/.test(file.text.slice(0, at))
  ) {
    return one('mark the name as a `type`', insert(at, 'type '));
  }
  if (message.includes("must have an 'override' modifier")) {
    const modifiers = /(?:(?:async|readonly|get|set) )*$/.exec(code.slice(0, column - 1))?.[0] ?? '';
    return one('add `override`', insert(at - modifiers.length, 'override '));
  }
  return undefined;
}

function nativeFix({ failure: { message, text }, file, line, column = 1 }: RuleInput): Suggestion[] | undefined {
  const code = file.lines[line - 1] ?? '';
  const start = offsetOf(file.text, line);
  const header = /(?:did you forget to|by adding) ['‘](#include <[\w./]+>)['’]/.exec(text)?.[1];
  if (header) {
    const last = [...file.text.slice(0, start).matchAll(/^#include .*/gm)].at(-1);
    return one(`add \`${header}\``, last ? insertBelow(file.text, last.index, header) : insert(0, `${header}\n`));
  }
  const arrow = /did you mean to use ['‘](->|\.)['’]/.exec(message)?.[1];
  if (arrow) {
    const wrong = arrow === '.' ? '->' : '.';
    const index = code.split(wrong).length === 2 ? code.indexOf(wrong) : column - 1;
    return code.startsWith(wrong, index)
      ? one(`use \`${arrow}\``, replace({ start: start + index, end: start + index + wrong.length }, arrow))
      : [];
  }
  return undefined;
}

function missingSemicolon({ failure, file, line }: RuleInput): Suggestion[] {
  const { message, text } = failure;
  if (!/^expected (?:['‘],['’] or )?['‘];['’]|^';' expected/.test(message) || failure.language === 'javascript')
    return [];
  // Without a mark of its own under the line, gcc points at the token after the gap.
  const isMarked = failure.language === 'java' || /^[\s|]*;$/m.test(text);
  const previous = file.lines.findLastIndex(
    (other, index) => index < line - 1 && other.replace(/\/\/.*/, '').trim() !== '',
  );
  const index = isMarked ? line - 1 : previous;
  const statement = (file.lines[index] ?? '').replace(/\s*(?:\/\/[^"]*|\/\*[^"]*\*\/\s*)?$/, '');
  return /[\w)\]}"'+-]$/.test(statement)
    ? one('add the `;`', insert(offsetOf(file.text, index + 1) + statement.length, ';'))
    : [];
}
