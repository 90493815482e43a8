import { insert, insertBelow, removeLines, replace } from '../edits';
import { earlierPlaces } from './closing-places';
import { closerOf, isCloser, openAfter, sure, type BrokenFile, type SyntaxRepair, type Token } from './tokens';

const header = /^(?:if|elif|else|while|for|with|def|class|except|async|switch|catch|function|export)$/;

/** A bracket that is missing, spare or of the wrong kind. Indentation shows where the author took it to close. */
export function unbalancedBracket(source: BrokenFile): SyntaxRepair | undefined {
  const { tokens } = source;
  const count = (text: string): number => tokens.filter((token) => token.text === text).length;
  const surplus = new Map([...closerOf].map(([opener, closer]) => [closer, count(opener) - count(closer)]));
  if ([...surplus.values()].every((difference) => difference === 0)) return undefined;
  const lacks = (opener: Token): boolean => (surplus.get(closerOf.get(opener.text) ?? '') ?? 0) > 0;
  const isSpare = (closer: Token): boolean => (surplus.get(closer.text) ?? 0) < 0;
  let first = tokens[0];
  for (const token of tokens) {
    const { opener } = token;
    const unclosed = opener && lacks(opener) ? opener : undefined;
    if (token.isFirst) first = token;
    if (unclosed && (hasLeft(token, unclosed) || opensBlock(source, token, unclosed, first)))
      return close(source, unclosed, token);
    if (!isCloser(token) || (opener && closes(token, opener, isSpare(token)))) continue;
    if (!isSpare(token)) return unclosed && close(source, unclosed, token);
    if (!unclosed) return remove(source, token);
    const closer = closerOf.get(unclosed.text) ?? '';
    return sure(`\`${unclosed.text}\` is closed by \`${token.text}\``, replace(token, closer));
  }
  const opener = openAfter(tokens.at(-1));
  return opener && close(source, opener);
}

/** A spare closer that is indented deeper than the opener is a stray one. */
function closes(token: Token, opener: Token, isSpare: boolean): boolean {
  const isStray = token.isFirst && isSpare && token.indent.length > opener.indent.length;
  return closerOf.get(opener.text) === token.text && !isStray;
}

/** Whether a token starts a line that is indented as if `opener` were closed. */
function hasLeft(token: Token, opener: Token): boolean {
  const depth = token.indent.length - opener.indent.length;
  return token.isFirst && (isCloser(token) ? depth < 0 : depth <= 0 && (token.kind !== 'mark' || token.text === '@'));
}

/** Whether a token ends the header of a block, in whose line `opener` stands and `first` leads. */
function opensBlock({ isPython }: BrokenFile, token: Token, opener: Token, first: Token | undefined): boolean {
  const { previous, next } = token;
  if (token.text !== (isPython ? ':' : '{') || !next?.isFirst || opener.line !== token.line || opener.text === '{')
    return false;
  const isHeader = header.test(first?.text ?? '') || first?.text === '}' || opener.previous === first;
  return isHeader && !/^(?:=>|[(,=])$/.test(previous?.text ?? '');
}

/** Closes `opener` before the token `after`, or else at the end of the file. */
function close(source: BrokenFile, opener: Token, after?: Token): SyntaxRepair {
  const { text, tokens } = source;
  const closer = closerOf.get(opener.text) ?? '';
  const fault = `the \`${opener.text}\` of line ${opener.line} is never closed`;
  const isBlock = opener.next?.isFirst && (after?.isFirst ?? true);
  const inside = tokens.slice(tokens.indexOf(opener) + 1, after && tokens.indexOf(after));
  if ((!isBlock || opener.text !== '{') && inside.at(-1)?.text === ';') inside.pop();
  const last = inside.at(-1) ?? opener;
  if (isBlock) return sure(fault, insertBelow(text, last.end, opener.indent + closer));
  if (last.text === ',' && after?.isFirst) inside.pop();
  const atEnd = { label: `Close it at the end`, replacements: [insert((inside.at(-1) ?? opener).end, closer)] };

  const ways = earlierPlaces(source, opener, inside).map((token) => ({
    label: `Close it before \`${text.slice(token.start, last.end).slice(0, 40)}\``,
    replacements: [insert(token.previous?.end ?? token.start, closer)],
  }));
  return { fault, ways: [...ways, atEnd] };
}

function remove({ text }: BrokenFile, token: Token): SyntaxRepair | undefined {
  const { next } = token;
  // In `a + b) * 2` it is an opening bracket that is missing, and nothing shows where.
  if (next && !next.isFirst && !/^[;:{]$/.test(next.text)) return undefined;
  const isAlone = token.isFirst && (next?.isFirst ?? true);
  return sure(
    `the \`${token.text}\` of line ${token.line} closes nothing`,
    isAlone ? removeLines(text, token) : replace(token, ''),
  );
}
