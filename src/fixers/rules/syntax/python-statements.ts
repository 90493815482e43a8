import { insert, replace } from '../edits';
import type { Replacement } from '../rule';
import {
  closerOf,
  isCloser,
  keywordsOf,
  logicalLines,
  outermost,
  sure,
  type Broken,
  type Repair,
  type Token,
} from './tokens';

type Check = (line: readonly Token[], next: Token | undefined, source: Broken) => Replacement[];

const header = /^(?:if|elif|else|while|for|def|class|try|except|finally|with|async|match|case)$/;

/** What is wrong with a statement, and the edits that fix it. */
const checks: readonly (readonly [fault: string, check: Check])[] = [
  [
    '`else if` is written `elif`',
    ([first, second]) =>
      first?.text === 'else' && second?.text === 'if' ? [replace({ start: first.start, end: second.end }, 'elif')] : [],
  ],
  [
    '`else` with a condition is written `elif`',
    ([first, second, ...rest]) =>
      first?.text === 'else' && second && second.text !== ':' && rest.at(-1)?.text === ':'
        ? [replace(first, 'elif')]
        : [],
  ],
  ['a line that opens a block lacks its colon', missingColon],
  ['a comparison is written with `=` for `==`', assignmentInCondition],
  [
    'a function lacks its parentheses',
    ([first, name, mark]) => (first?.text === 'def' && name && mark?.text === ':' ? [insert(name.end, '()')] : []),
  ],
  ['`print` needs parentheses', printStatement],
  [
    'Python has no `++` or `--`',
    (line) =>
      line
        .slice(-1)
        .filter(({ text }) => /^(?:\+\+|--)$/.test(text))
        .map((last) => replace(last, ` ${last.text.charAt(0)}= 1`)),
  ],
  [
    '`!` is written `not`',
    (line) =>
      line
        .filter(
          ({ text }, index) =>
            text === '!' && /^(?:if|elif|while|and|or|return|[(=])$/.test(line[index - 1]?.text ?? ''),
        )
        .map((mark) => replace(mark, 'not ')),
  ],
  [
    'Python has no `new`, `let`, `const` or `var`',
    (line, _, source) =>
      line.flatMap((word, index) => {
        const [name, mark] = [line[index + 1], line[index + 2]?.text];
        const isSpare =
          word.text === 'new' ? mark === '(' : index === 0 && /^(?:let|const|var)$/.test(word.text) && mark === '=';
        const isName = name?.kind === 'word' && !keywordsOf(source).has(name.text);
        return isSpare && isName ? [replace({ start: word.start, end: name.start }, '')] : [];
      }),
  ],
  ['`except` lists its types in parentheses, and names the error with `as`', exceptWithComma],
];

/** The first kind of mistake that the file's statements show, fixed wherever it occurs. */
export function pythonStatement(source: Broken): Repair | undefined {
  const lines = logicalLines(source.tokens);
  for (const [fault, check] of checks) {
    const replacements = lines.flatMap((line, index) => check(line, lines[index + 1]?.[0], source));
    if (replacements.length > 0) return sure(fault, ...replacements);
  }
  return undefined;
}

function missingColon(line: readonly Token[], next: Token | undefined): Replacement[] {
  const [first, last] = [line[0], line.at(-1)];
  if (!first || !last || !header.test(first.text) || (next?.indent.length ?? 0) <= first.indent.length) return [];
  if (outermost(line).some(({ text }) => text === ':') || (last.kind === 'mark' && !/^[)\]};]$/.test(last.text)))
    return [];
  return [last.text === ';' ? replace(last, ':') : insert(last.end, ':')];
}

function assignmentInCondition(line: readonly Token[], _: Token | undefined, { tokens }: Broken): Replacement[] {
  const [first, second] = line;
  const own = outermost(line);
  const start = own.findIndex(({ text }) => /^(?:if|elif|while|assert)$/.test(text));
  const isWrapped = start === 0 && second?.text === '(' && own.length <= 2;
  const condition = isWrapped
    ? outermost(
        line.slice(
          2,
          line.findLastIndex(({ text }) => text === ')'),
        ),
      )
    : start < 0
      ? []
      : own.slice(start + 1);
  const end = condition.findIndex(({ text }) => text === ':' || text === 'else');
  const bare = condition.slice(0, end < 0 ? undefined : end).filter(({ text }) => text === '=');
  const signs = bare.length > 0 ? bare : enclosedSigns(line, start === 0);
  // `while line = read():` means an assignment, above all when nothing else gives `line` a value.
  const name = line[line.findIndex((token) => token === signs[0]) - 1];
  const isNew =
    name?.kind === 'word' &&
    tokens.find(({ text }) => text === name.text) === name &&
    line[line.indexOf(name) - 1]?.text !== '.';
  const readsNext =
    first?.text === 'while' &&
    line.some(({ text }, index) => text === '(' && index > 2 && !/^(?:and|or|not)$/.test(line[index - 1]?.text ?? ''));
  return isNew || readsNext ? [] : signs.map((sign) => replace(sign, '=='));
}

/** Each `=` in the filter of a comprehension, or in parentheses that only group part of a condition. */
function enclosedSigns(line: readonly Token[], isCondition: boolean): Token[] {
  const open: boolean[] = [];
  return line.filter((token, index) => {
    if (closerOf.has(token.text))
      open.push(
        isCondition &&
          token.text === '(' &&
          /^(?:if|elif|while|assert|and|or|not|\()$/.test(line[index - 1]?.text ?? ''),
      );
    else if (isCloser(token)) open.pop();
    else if (open.length > 0 && /^(?:if|else|lambda|,)$/.test(token.text)) open[open.length - 1] = token.text === 'if';
    return token.text === '=' && open.at(-1);
  });
}

function printStatement(line: readonly Token[]): Replacement[] {
  const at = line.findIndex(({ text }, index) => text === 'print' && (index === 0 || line[index - 1]?.text === ':'));
  const [word, value, last] = [line[at], line[at + 1], line.at(-1)];
  if (!word || !value || !last || value.kind === 'mark') return [];
  return [replace({ start: word.end, end: value.start }, '('), insert(last.end, last.text === ',' ? ' end=" ")' : ')')];
}

function exceptWithComma(line: readonly Token[]): Replacement[] {
  const own = outermost(line);
  const comma = own.find(({ text }) => text === ',');
  const end = own.find(({ text }) => text === 'as' || text === ':');
  const [first, last] = [line[1], end && line[line.indexOf(end) - 1]];
  if (line[0]?.text !== 'except' || !comma || !first || !last || comma.start > last.start) return [];
  return /^[a-z]/.test(last.text) && line[line.indexOf(last) - 1] === comma
    ? [replace(comma, ' as')]
    : [insert(first.start, '('), insert(last.end, ')')];
}
