import { insert, replace } from '../edits';
import type { Replacement } from '../rule';
import { directlyIn, logicalLines, removeWord, sure, type BrokenFile, type SyntaxRepair, type Token } from './tokens';

type StatementRepair = (line: readonly Token[], source: BrokenFile) => Replacement[];

const header = /^(?:if|elif|else|while|for|def|class|try|except|finally|with|async|match|case)$/;

/** What is wrong with a statement, and the edits that fix it. */
const checks: readonly (readonly [fault: string, check: StatementRepair])[] = [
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
  ['Python has no `++` or `--`', increment],
  ['`!` is written `not`', (line) => line.filter(isNegation).map((mark) => replace(mark, 'not '))],
  ['Python has no `new`, `let`, `const` or `var`', (line) => line.filter(isScriptWord).map(removeWord)],
  ['`except` lists its types in parentheses, and names the error with `as`', exceptWithComma],
];

/** The first kind of mistake that the file's statements show, fixed wherever it occurs. */
export function pythonStatement(source: BrokenFile): SyntaxRepair | undefined {
  const lines = logicalLines(source.tokens);
  for (const [fault, check] of checks) {
    const replacements = lines.flatMap((line) => check(line, source));
    if (replacements.length > 0) return sure(fault, ...replacements);
  }
  return undefined;
}

function missingColon(line: readonly Token[]): Replacement[] {
  const [first, last] = [line[0], line.at(-1)];
  if (!first || !last || !header.test(first.text) || (last.next?.indent.length ?? 0) <= first.indent.length) return [];
  if (directlyIn(line).some(({ text }) => text === ':') || (last.kind === 'mark' && !/^[)\]};]$/.test(last.text)))
    return [];
  return [last.text === ';' ? replace(last, ':') : insert(last.end, ':')];
}

function assignmentInCondition(line: readonly Token[], { tokens }: BrokenFile): Replacement[] {
  const [first, second] = line;
  const own = directlyIn(line);
  const start = own.findIndex(({ text }) => /^(?:if|elif|while|assert)$/.test(text));
  const isWrapped = start === 0 && second?.text === '(' && own.length <= 2;
  const condition = isWrapped ? directlyIn(line, second) : own.slice(start < 0 ? own.length : start + 1);
  const end = condition.findIndex(({ text }) => text === ':' || text === 'else');
  const bare = condition.slice(0, end < 0 ? undefined : end).filter(({ text }) => text === '=');
  const signs = bare.length > 0 ? bare : enclosedSigns(line, start === 0);
  // `while line = read():` means an assignment, above all when nothing else gives `line` a value.
  const name = signs[0]?.previous;
  const isNew =
    name?.kind === 'word' && tokens.find(({ text }) => text === name.text) === name && name.previous?.text !== '.';
  const readsNext =
    first?.text === 'while' &&
    line.some(({ text }, index) => text === '(' && index > 2 && !/^(?:and|or|not)$/.test(line[index - 1]?.text ?? ''));
  return isNew || readsNext ? [] : signs.map((sign) => replace(sign, '=='));
}

/** Each `=` in the filter of a comprehension, or in parentheses that only group part of a condition. */
function enclosedSigns(line: readonly Token[], isCondition: boolean): Token[] {
  return line.filter(({ text, opener, previous }) => {
    if (text !== '=' || !opener) return false;
    for (let token = previous; token && token !== opener; token = token.previous)
      if (token.opener === opener && /^(?:if|else|lambda|,)$/.test(token.text)) return token.text === 'if';
    const isGroup = opener.text === '(' && /^(?:if|elif|while|assert|and|or|not|\()$/.test(opener.previous?.text ?? '');
    return isCondition && isGroup;
  });
}

function printStatement(line: readonly Token[]): Replacement[] {
  const at = line.findIndex(({ text }, index) => text === 'print' && (index === 0 || line[index - 1]?.text === ':'));
  const [word, value, last] = [line[at], line[at + 1], line.at(-1)];
  if (!word || !value || !last || value.kind === 'mark') return [];
  return [replace({ start: word.end, end: value.start }, '('), insert(last.end, last.text === ',' ? ' end=" ")' : ')')];
}

function exceptWithComma(line: readonly Token[]): Replacement[] {
  const own = directlyIn(line);
  const comma = own.find(({ text }) => text === ',');
  const end = own.find(({ text }) => text === 'as' || text === ':');
  const [first, last] = [line[1], end?.previous];
  if (line[0]?.text !== 'except' || !comma || !first || !last || comma.start > last.start) return [];
  return /^[a-z]/.test(last.text) && last.previous === comma
    ? [replace(comma, ' as')]
    : [insert(first.start, '('), insert(last.end, ')')];
}

function increment(line: readonly Token[]): Replacement[] {
  const last = line.at(-1);
  return last?.text === '++' || last?.text === '--' ? [replace(last, ` ${last.text.charAt(0)}= 1`)] : [];
}

function isNegation({ text, previous }: Token): boolean {
  return text === '!' && /^(?:if|elif|while|and|or|return|[(=])$/.test(previous?.text ?? '');
}

/** `new` in `new Cart(`, or `let` in `let total =`. */
function isScriptWord({ text, next: name }: Token, index: number): boolean {
  if (name?.kind !== 'word' || name.isKeyword || (name.isFirst && !name.opener)) return false;
  const mark = name.next?.text;
  return text === 'new' ? mark === '(' : index === 0 && /^(?:let|const|var)$/.test(text) && mark === '=';
}
