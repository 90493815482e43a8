import { insert } from '../edits';
import { argumentCounts } from './closing-places';
import { closerOf, enclosedAt, isCloser, keywordsOf, sure, type Broken, type Repair, type Token } from './tokens';

/** Two neighbouring tokens inside the bracket `opener`, which follows `owner`. `isKey`: the second is a key or a keyword. */
interface Gap {
  readonly previous: Token;
  readonly token: Token;
  readonly opener: Token;
  readonly owner: Token | undefined;
  readonly isKey: boolean;
}

/** Two items of a list, call, dictionary or object with nothing between them, at the line that the error names. */
export function missingComma(source: Broken): Repair | undefined {
  const { tokens, isPython, line } = source;
  const open: number[] = [];
  for (const [index, token] of tokens.entries()) {
    const at = open.at(-1) ?? -1;
    const [previous, next, opener, owner] = [tokens[index - 1], tokens[index + 1], tokens[at], tokens[at - 1]];
    if (closerOf.has(token.text)) open.push(index);
    else if (isCloser(token)) open.pop();
    // Python blames the start of the item before, or of the bracket.
    if (!previous || !opener || line < opener.line || token.line < line) continue;
    const isKey = next?.text === ':' || (next?.text === '=' && opener.text === '(');
    const gap = { previous, token, opener, owner, isKey };
    const isType = !isPython && tokens[at - 3]?.text === 'type';
    if (isBetweenItems(source, gap) && !isValid(source, gap) && !isType) return fill(source, gap);
  }
  return undefined;
}

function isBetweenItems(source: Broken, { previous, token, isKey }: Gap): boolean {
  const isValue = ({ kind, text }: Token): boolean => kind !== 'mark' && !keywordsOf(source).has(text);
  const startsItem =
    isValue(token) ||
    (token.kind === 'word' && isKey && !source.isPython) ||
    (token.text === '{' && (source.isPython || previous.text === '}'));
  return startsItem && (isValue(previous) || isCloser(previous));
}

/** Python joins two strings. JavaScript calls a function on a template, and needs no commas in a block. */
function isValid({ isPython }: Broken, { previous, token, opener, owner, isKey }: Gap): boolean {
  if (isPython) return token.kind === 'string' && previous.kind === 'string' && !(isKey && opener.text === '{');
  const isBlock = opener.text === '{' && !/^(?:[=(,:[?]|return|import|export|const|default)$/.test(owner?.text ?? '');
  return isBlock || (token.kind === 'string' && token.text.startsWith('`') && !token.isFirst);
}

function fill(source: Broken, { previous, token, opener, owner, isKey }: Gap): Repair {
  const comma = insert(previous.end, ',');
  const fault = `a comma is missing on line ${previous.line}`;
  const isGroup =
    opener.text === '(' &&
    (!owner ||
      (owner.kind === 'mark' ? !isCloser(owner) : keywordsOf(source).has(owner.text) && owner.text !== 'import'));
  const text = [previous, token].filter(({ kind }) => kind === 'string');
  const isSpaced = /\s['"]$/.test(previous.text) || /^['"]\s/.test(token.text);
  const mayBeJoin =
    text.length === 1 && opener.text === '(' && (isSpaced || !/^(?:print|log)$/.test(owner?.text ?? ''));
  if (isKey || (!isGroup && (token.isFirst || !mayBeJoin || lacksArgument(source, opener)))) return sure(fault, comma);
  const ways = [
    { label: 'Put a comma between them', replacements: [comma] },
    { label: 'Join them with `+`', replacements: [insert(previous.end, ' +')] },
  ];
  return { fault: `nothing stands between \`${previous.text}\` and \`${token.text}\``, ways };
}

/** Whether a call, as written, has fewer arguments than its function needs. */
function lacksArgument(source: Broken, opener: Token): boolean {
  const count = enclosedAt(source.tokens, source.tokens.indexOf(opener)).filter(({ text }) => text === ',').length + 1;
  return count < (argumentCounts(source, opener)?.fewest ?? 0);
}
