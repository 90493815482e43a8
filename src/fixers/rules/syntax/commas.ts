import { insert } from '../edits';
import { argumentCounts } from './closing-places';
import { commasIn, endsValue, isValue, sure, type BrokenFile, type SyntaxRepair, type Token } from './tokens';

/** Two neighbouring tokens inside the bracket `opener`. `isKey`: the second is a key or a keyword. */
interface Gap {
  readonly previous: Token;
  readonly token: Token;
  readonly opener: Token;
  readonly isKey: boolean;
}

/** Two items of a list, call, dictionary or object with nothing between them, at the line that the error names. */
export function missingComma(source: BrokenFile): SyntaxRepair | undefined {
  const { tokens, isPython, line } = source;
  for (const token of tokens) {
    const { previous, next, opener } = token;
    // Python blames the start of the item before, or of the bracket.
    if (!previous || !opener || line < opener.line || token.line < line) continue;
    const isKey = next?.text === ':' || (next?.text === '=' && opener.text === '(');
    const gap = { previous, token, opener, isKey };
    const isType = !isPython && opener.previous?.previous?.previous?.text === 'type';
    if (isBetweenItems(source, gap) && !isValid(source, gap) && !isType) return fill(source, gap);
  }
  return undefined;
}

function isBetweenItems({ isPython }: BrokenFile, { previous, token, isKey }: Gap): boolean {
  const startsItem =
    isValue(token) ||
    (token.kind === 'word' && isKey && !isPython) ||
    (token.text === '{' && (isPython || previous.text === '}'));
  return startsItem && endsValue(previous);
}

/** Python joins two strings. JavaScript calls a function on a template, and needs no commas in a block. */
function isValid({ isPython }: BrokenFile, { previous, token, opener, isKey }: Gap): boolean {
  if (isPython) return token.kind === 'string' && previous.kind === 'string' && !(isKey && opener.text === '{');
  const owner = opener.previous;
  const isBlock = opener.text === '{' && !/^(?:[=(,:[?]|return|import|export|const|default)$/.test(owner?.text ?? '');
  return isBlock || (token.kind === 'string' && token.text.startsWith('`') && !token.isFirst);
}

function fill(source: BrokenFile, { previous, token, opener, isKey }: Gap): SyntaxRepair {
  const comma = insert(previous.end, ',');
  const fault = `a comma is missing on line ${previous.line}`;
  const owner = opener.previous;
  const isGroup = opener.text === '(' && !endsValue(owner) && owner?.text !== 'import';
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
function lacksArgument(source: BrokenFile, opener: Token): boolean {
  return commasIn(source.tokens, opener).length + 1 < (argumentCounts(source, opener)?.fewest ?? 0);
}
