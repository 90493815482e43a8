import type { Range } from '../../../languages/nodes';
import type { Replacement } from '../rule';
import { nameSet } from '../spelling/vocabulary';

export interface Token extends Range {
  /** `open` is a string with no end. */
  readonly kind: 'word' | 'number' | 'string' | 'open' | 'mark';
  readonly text: string;
  readonly line: number;
  /** The white space that starts its line. */
  readonly indent: string;
  readonly isFirst: boolean;
  readonly isKeyword: boolean;
  /** The innermost bracket that is open before it. */
  readonly opener?: Token;
  readonly previous?: Token;
  next?: Token;
}

/** A file that does not parse. A tree says little about one, so repairs read its tokens, which leave out comments. */
export interface BrokenFile {
  readonly text: string;
  readonly tokens: readonly Token[];
  readonly isPython: boolean;
  /** The line that the error names. */
  readonly line: number;
}

/** With one way it is the fix, and with more they are choices. */
export interface SyntaxRepair {
  /** What is wrong, as part of a sentence. */
  readonly fault: string;
  readonly ways: readonly { readonly label: string; readonly replacements: readonly Replacement[] }[];
}

export function sure(fault: string, ...replacements: Replacement[]): SyntaxRepair {
  return { fault, ways: [{ label: fault, replacements }] };
}

/** Removes a token with the space after it. */
export const removeWord = ({ start, end, next }: Token): Replacement => ({ start, end: next?.start ?? end, text: '' });

const pythonKeywords = nameSet(`and as assert async await break class continue def del elif else except finally for
  from global if import in is lambda nonlocal not or pass raise return try while with yield`);
const scriptKeywords = nameSet(`as async await break case catch class const continue default delete do else export
  extends finally for from function if import in instanceof let new of return switch throw try typeof var void while yield
  abstract declare enum get implements infer interface is keyof namespace override private protected public readonly
  satisfies set static type`);

const short = String.raw`"(?:[^"\\\n]|\\\r?[^])*"|'(?:[^'\\\n]|\\\r?[^])*'`;
const rest = String.raw`(?<open>["'][^\r\n]*)|(?<number>\d[\w.]*)|(?<word>[\p{L}_$][\p{L}\p{N}_$]*)|(?<mark>[=!]==|[=!<>:+\-*/%&|^]=|=[<>]|<>|->|&&|\|\||\+\+|--|\.\.\.|\S)`;
const python = new RegExp(
  String.raw`[ \t\r\n\f]+|#.*|(?<string>[rRbBuUfF]{0,2}(?:"""(?:[^\\]|\\[^])*?"""|'''(?:[^\\]|\\[^])*?'''|${short}))|${rest}|(?<space>\s)`,
  'yu',
);
const template = String.raw`\x60(?:[^\x60\\$]|\\[^]|\$\{(?:[^{}\x60]|\{[^{}]*\}|\x60[^\x60]*\x60)*\}|\$(?!\{))*\x60`;
const pattern = String.raw`(?<=(?:[(,=:[!&|?{;]|=>|\breturn)\s{0,9})/(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/\w*`;
const script = new RegExp(
  String.raw`\s+|^#!.*|//.*|/\*[^]*?\*/|(?<string>${short}|${template}|${pattern})|${rest}`,
  'yu',
);
const kinds = ['word', 'number', 'string', 'open'] as const;

export function tokenize(text: string, isPython: boolean): Token[] {
  const [reader, keywords] = isPython ? [python, pythonKeywords] : [script, scriptKeywords];
  const tokens: Token[] = [];
  let [line, indent, isFirst] = [1, '', true];
  reader.lastIndex = 0;
  for (let match = reader.exec(text); match; match = reader.exec(text)) {
    const { 0: found, index: start, groups = {} } = match;
    const kind =
      kinds.find((name) => groups[name] !== undefined) ??
      ((groups.mark ?? groups.space) === undefined ? undefined : 'mark');
    if (kind) {
      if (isFirst) indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', start) + 1, start))?.[0] ?? '';
      const [previous, end, isKeyword] = [tokens.at(-1), start + found.length, keywords.has(found)];
      const token: Token = {
        kind,
        text: found,
        start,
        end,
        line,
        indent,
        isFirst,
        isKeyword,
        previous,
        opener: openAfter(previous),
      };
      if (previous) previous.next = token;
      tokens.push(token);
    }
    const breaks = found.split('\n').length - 1;
    line += breaks;
    isFirst = !kind && (isFirst || breaks > 0);
  }
  return tokens;
}

export const closerOf: ReadonlyMap<string, string> = new Map(Object.entries({ '(': ')', '[': ']', '{': '}' }));

export function isCloser(token: Token | undefined): boolean {
  return token?.kind === 'mark' && ')]}'.includes(token.text);
}

/** The innermost bracket that is open after a token. */
export function openAfter(token: Token | undefined): Token | undefined {
  if (token && closerOf.has(token.text)) return token;
  return isCloser(token) ? token?.opener?.opener : token?.opener;
}

export const isValue = ({ kind, isKeyword }: Token): boolean => kind !== 'mark' && !isKeyword;

export const endsValue = (token: Token | undefined): boolean =>
  token !== undefined && (isValue(token) || isCloser(token));

/** Python's logical lines: a statement's tokens, however many lines its brackets span. */
export function logicalLines(tokens: readonly Token[]): Token[][] {
  const lines: Token[][] = [];
  for (const token of tokens) {
    if (token.isFirst && !token.opener && token.previous?.text !== '\\') lines.push([]);
    lines.at(-1)?.push(token);
  }
  return lines;
}

/** The tokens that lie directly in the bracket `opener`, or with none in no bracket. Brackets are left out. */
export function directlyIn(tokens: readonly Token[], opener?: Token): Token[] {
  return tokens.filter((token) => token.opener === opener && !closerOf.has(token.text) && !isCloser(token));
}

export const commasIn = (tokens: readonly Token[], opener: Token): Token[] =>
  directlyIn(tokens, opener).filter(({ text }) => text === ',');
