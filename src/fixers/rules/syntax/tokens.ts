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
}

/** A file that does not parse. A tree says little about one, so repairs read its tokens, which leave out comments. */
export interface Broken {
  readonly text: string;
  readonly tokens: readonly Token[];
  readonly isPython: boolean;
  /** The line that the error names. */
  readonly line: number;
}

/** With one way it is the fix, and with more they are choices. */
export interface Repair {
  /** What is wrong, as part of a sentence. */
  readonly fault: string;
  readonly ways: readonly { readonly label: string; readonly replacements: readonly Replacement[] }[];
}

export function sure(fault: string, ...replacements: Replacement[]): Repair {
  return { fault, ways: [{ label: fault, replacements }] };
}

const pythonKeywords = nameSet(`and as assert async await break class continue def del elif else except finally for
  from global if import in is lambda nonlocal not or pass raise return try while with yield`);
const scriptKeywords = nameSet(`as async await break case catch class const continue default delete do else export
  extends finally for from function if import in instanceof let new of return switch throw try typeof var void while yield
  abstract declare enum get implements infer interface is keyof namespace override private protected public readonly
  satisfies set static type`);

export const keywordsOf = ({ isPython }: Broken): ReadonlySet<string> => (isPython ? pythonKeywords : scriptKeywords);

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
  const reader = isPython ? python : script;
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
      tokens.push({ kind, text: found, start, end: start + found.length, line, indent, isFirst });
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

export const depthChange = (token: Token): number => (closerOf.has(token.text) ? 1 : isCloser(token) ? -1 : 0);

/** Python's logical lines: a statement's tokens, however many lines its brackets span. */
export function logicalLines(tokens: readonly Token[]): Token[][] {
  const lines: Token[][] = [];
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    if (token.isFirst && depth <= 0 && tokens[index - 1]?.text !== '\\') lines.push([]);
    depth += depthChange(token);
    lines.at(-1)?.push(token);
  }
  return lines;
}

/** The tokens that no bracket encloses, brackets left out. */
export function outermost(tokens: readonly Token[]): Token[] {
  let depth = 0;
  return tokens.filter((token) => {
    depth += depthChange(token);
    return depth === 0 && !isCloser(token);
  });
}

/** The outermost tokens within the bracket that opens at the index `at`. */
export function enclosedAt(tokens: readonly Token[], at: number): Token[] {
  const rest = tokens.slice(at);
  let depth = 0;
  const end = rest.findIndex((token) => (depth += depthChange(token)) === 0);
  return outermost(rest.slice(1, end));
}
