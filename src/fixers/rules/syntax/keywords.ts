import { editDistance } from '../../../system/edit-distance';
import { replace } from '../edits';
import { nameSet } from '../spelling/vocabulary';
import { removeWord, sure, type BrokenFile, type SyntaxRepair, type Token } from './tokens';

const inPython = new Map(
  Object.entries({
    elseif: 'elif',
    elsif: 'elif',
    function: 'def',
    func: 'def',
    catch: 'except',
    throw: 'raise',
    '&&': 'and',
    '||': 'or',
    '===': '==',
    '!==': '!=',
    '<>': '!=',
    '=>': '>=',
    '=<': '<=',
  }),
);
const inScript = new Map(
  Object.entries({
    elif: 'else if',
    elseif: 'else if',
    def: 'function',
    func: 'function',
    except: 'catch',
    raise: 'throw',
    '->': '=>',
    and: '&&',
    or: '||',
    '<>': '!==',
    '=<': '<=',
  }),
);
const pythonStarters = nameSet(
  'assert async class def elif else except finally for from global if import nonlocal raise return try while with yield',
);
const scriptStarters = nameSet('async await class const export function import interface let return throw');

/** A keyword or operator that is misspelt, or is another language's. */
export function wrongKeyword(source: BrokenFile): SyntaxRepair | undefined {
  const { tokens, line } = source;
  const written = tokens.find((token) => token.line === line && keywordFor(source, token) !== undefined);
  const meant = written && keywordFor(source, written);
  if (!written || meant === undefined) return undefined;
  const all = tokens.filter((token) => token.text === written.text && keywordFor(source, token) === meant);
  return sure(`\`${written.text}\` should be \`${meant}\``, ...all.map((token) => replace(token, meant)));
}

function keywordFor({ tokens, isPython }: BrokenFile, token: Token): string | undefined {
  const { previous, next } = token;
  if (!next || token.isKeyword) return undefined;
  const habit = (isPython ? inPython : inScript).get(token.text);
  if (token.kind === 'mark') return isOperator(tokens, token, next) ? habit : undefined;
  if (token.kind !== 'word' || next.isFirst) return undefined;
  if (/^(?:and|or)$/.test(token.text)) return previous?.text === '.' || /^[.,=):]$/.test(next.text) ? undefined : habit;
  if (isPython && !token.isFirst && editDistance(token.text, 'import') === 1 && next.kind === 'word') return 'import';
  const isStart = token.isFirst || /^(?:\}|export|async|default)$/.test(previous?.text ?? '');
  return isStart ? starterFor(token, next, isPython, habit) : undefined;
}

/** `=>` is a comparison only in a condition. With no space around it, `->` is another language's dot. */
function isOperator(tokens: readonly Token[], token: Token, next: Token): boolean {
  if (token.text !== '=>') return token.text !== '->' || token.end !== next.start;
  return tokens.some((other) => other.line === token.line && /^(?:if|elif|while|assert)$/.test(other.text));
}

/** The keyword that a statement's first word stands for. `habit` is what it means in another language. */
function starterFor(token: Token, next: Token, isPython: boolean, habit: string | undefined): string | undefined {
  // Only a keyword can be followed by a value with nothing between.
  const opensBlock = isPython ? next.text === ':' && (next.next?.isFirst ?? true) : next.text === '{';
  const isKeywordPlace = next.kind === 'mark' ? opensBlock : !/^(?:in|is|and|or|if|for|instanceof|as)$/.test(next.text);
  if (!isKeywordPlace) return /^el(?:se)?if$/.test(token.text) && next.text === '(' ? habit : undefined;
  const isBare = (word: string): boolean => /^(?:else|try|finally|except)$/.test(word);
  const near = [...(isPython ? pythonStarters : scriptStarters)].filter(
    (word) =>
      editDistance(token.text.toLowerCase(), word) <= (word.length > 2 ? 1 : 0) &&
      (!isPython || word === 'except' || isBare(word) === (next.text === ':')),
  );
  return habit ?? (near.length === 1 ? near[0] : undefined);
}

/** JavaScript's methods take no `function`. */
export function functionInClass({ tokens, line }: BrokenFile): SyntaxRepair | undefined {
  const isClassBody: boolean[] = [];
  let isHeading = false;
  const spare = tokens.filter((token) => {
    const { previous, next } = token;
    if (token.text === 'class' && previous?.text !== '.' && next?.text !== ':') isHeading = true;
    else if (token.text === '}') isClassBody.pop();
    else if (token.text === '{') {
      isClassBody.push(isHeading);
      isHeading = false;
    }
    const isMember =
      isClassBody.at(-1) && /^(?:[{};]|static|async|public|private|protected)$/.test(previous?.text ?? '');
    return isMember && token.text === 'function' && next?.kind === 'word';
  });
  // A helper that is called by its bare name belongs outside the class.
  const names = spare.map(({ next }) => next?.text);
  const isHelper = tokens.some(
    ({ text, previous, next }) =>
      names.includes(text) && !/^(?:\.|function)$/.test(previous?.text ?? '') && next?.text === '(',
  );
  if (isHelper || !spare.some((token) => token.line === line)) return undefined;
  return sure('a method is written without `function`', ...spare.map(removeWord));
}
