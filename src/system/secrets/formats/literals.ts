// JSON is read as the literals of Python and JavaScript are. A file that fails is often nearly JSON, with comments,
// single quotes or a lost comma, and a printed value is often cut short. Neither may stop the reading.
import type { TextRange } from '../ranges';
import { withKey, type Setting } from './setting';

export interface Literal extends Setting {
  readonly isQuoted: boolean;
  /** It is part of a call or a subscript, as in `os.environ["KEY"]`, or the program fills it in. */
  readonly isCode: boolean;
  /** How many brackets are open around it, and how many commas came before it in the last. */
  readonly depth: number;
  readonly position: number;
}

interface LiteralToken extends TextRange {
  readonly kind: 'string' | 'template' | 'word' | 'sign';
  readonly text: string;
}

interface Bracket {
  readonly keys: readonly string[];
  readonly isCode: boolean;
  readonly group: number;
  key?: string;
  position: number;
}

const comment = String.raw`(?:\/\/|#)[^\r\n]*|\/\*[^]*?(?:\*\/|$)`;
const longString = String.raw`(?<long>"""|''')(?<lines>[^]*?)(?:\k<long>|$)`;
const shortString = String.raw`(?<quote>\\?["'\x60])(?<line>(?:(?!\k<quote>)(?:\\.|[^\r\n]))*)\k<quote>?`;
const tokenPattern = new RegExp(
  String.raw`\s+|\\[nrt]|${comment}|(?<prefix>[bfruBFRU]{0,2})(?:${longString}|${shortString})|(?<word>[^\s"'\x60\\,:=()[\]{}]+)|(?<sign>=>|[^])`,
  'gy',
);
const collection = /(?:^|\.)(?:dict|list|tuple|set|frozenset|OrderedDict|Map|Set|freeze|of|asList|Secret\w*)$/;
const separator = /^(?:[:=]|=>)$/;

function* tokensOf(text: string): Generator<LiteralToken, undefined> {
  for (const { groups = {}, index } of text.matchAll(tokenPattern)) {
    const { prefix = '', long, lines, quote = long ?? '', line = lines, word, sign } = groups;
    const inside = line ?? word ?? sign;
    if (inside === undefined) continue;
    const start = index + prefix.length + quote.length;
    const stringKind = /f|`/i.test(prefix + quote) && inside.includes('{') ? 'template' : 'string';
    yield { kind: quote ? stringKind : word ? 'word' : 'sign', text: inside, start, end: start + inside.length };
  }
}

function unescaped({ kind, text }: LiteralToken): string {
  if (kind !== 'string' || !text.includes('\\')) return text;
  try {
    return JSON.parse(`"${text}"`) as string;
  } catch {
    return text.replace(/\\(["'\\])/g, '$1');
  }
}

function opened(outer: Bracket, sign: LiteralToken, previous: LiteralToken | undefined): Bracket {
  const follows = previous?.end === sign.start && sign.text !== '{';
  const isCall = follows && (previous.kind === 'word' ? !collection.test(previous.text) : /[)\]]/.test(previous.text));
  return { keys: withKey(outer.keys, outer.key), isCode: outer.isCode || isCall, group: sign.start, position: 0 };
}

/** The values in a text, or with `first` those up to the end of its first bracket, and where the reading ended. */
export function readLiterals(text: string, extent?: 'first'): { settings: Literal[]; names: TextRange[]; end: number } {
  const settings: Literal[] = [];
  const names: TextRange[] = [];
  const outside: Bracket = { keys: [], isCode: false, group: -1, position: 0 };
  const open: Bracket[] = [];
  const tokens = tokensOf(text);
  let previous: LiteralToken | undefined;
  for (let token = tokens.next().value, next; token; previous = token, token = next) {
    next = tokens.next().value;
    const bracket = open.at(-1) ?? outside;
    const { kind, start, end } = token;
    if (kind === 'sign') {
      if (follow(token, previous, bracket, open) && extent) return { settings, names, end };
    } else if (isSeparator(next) && !(kind === 'word' && isSeparator(previous))) {
      bracket.key = token.text;
      names.push({ start, end });
    } else {
      const { group, position } = bracket;
      const form = { isQuoted: kind !== 'word', isCode: bracket.isCode || kind === 'template', depth: open.length };
      settings.push({
        keys: withKey(bracket.keys, bracket.key),
        value: unescaped(token),
        start,
        end,
        group,
        position,
        ...form,
      });
    }
  }
  return { settings, names, end: text.length };
}

function isSeparator(token: LiteralToken | undefined): boolean {
  return token?.kind === 'sign' && separator.test(token.text);
}

/** Keeps track of brackets and commas. True when the sign closes the outermost bracket. */
function follow(sign: LiteralToken, previous: LiteralToken | undefined, bracket: Bracket, open: Bracket[]): boolean {
  if ('([{'.includes(sign.text)) open.push(opened(bracket, sign, previous));
  else if (')]}'.includes(sign.text)) return open.pop() !== undefined && open.length === 0;
  else if (sign.text === ',') {
    bracket.key = undefined;
    bracket.position++;
  }
  return false;
}
