import { insert, insertBelow, removeLines, replace } from '../edits';
import { earlierPlaces } from './closing-places';
import { closerOf, isCloser, sure, type Broken, type Repair, type Token } from './tokens';

const header = /^(?:if|elif|else|while|for|with|def|class|except|async|switch|catch|function|export)$/;

/** A bracket that is missing, spare or of the wrong kind. Indentation shows where the author took it to close. */
export function unbalancedBracket(source: Broken): Repair | undefined {
  const { tokens } = source;
  const count = (text: string): number => tokens.filter((token) => token.text === text).length;
  const surplus = new Map([...closerOf].map(([opener, closer]) => [closer, count(opener) - count(closer)]));
  if ([...surplus.values()].every((difference) => difference === 0)) return undefined;
  const lacks = (opener: Token): boolean => (surplus.get(closerOf.get(opener.text) ?? '') ?? 0) > 0;
  const isSpare = (closer: Token): boolean => (surplus.get(closer.text) ?? 0) < 0;
  const open: Token[] = [];
  let first = tokens[0];
  for (const [index, token] of tokens.entries()) {
    const top = open.at(-1);
    const unclosed = top && lacks(top) ? top : undefined;
    if (token.isFirst) first = token;
    if (unclosed && (hasLeft(token, unclosed) || opensBlock(source, index, unclosed, first)))
      return close(source, unclosed, index);
    if (closerOf.has(token.text)) open.push(token);
    if (!isCloser(token)) continue;
    if (top && closes(token, top, isSpare(token))) open.pop();
    else if (!isSpare(token)) return unclosed && close(source, unclosed, index);
    else if (!unclosed) return remove(source, index);
    else
      return sure(
        `\`${unclosed.text}\` is closed by \`${token.text}\``,
        replace(token, closerOf.get(unclosed.text) ?? ''),
      );
  }
  const top = open.at(-1);
  return top && close(source, top, tokens.length);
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

/** Whether the token at `index` ends the header of a block, in whose line `opener` stands and `first` leads. */
function opensBlock({ tokens, isPython }: Broken, index: number, opener: Token, first: Token | undefined): boolean {
  const [previous, token, next] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (token?.text !== (isPython ? ':' : '{') || !next?.isFirst || opener.line !== token.line || opener.text === '{')
    return false;
  const isHeader =
    header.test(first?.text ?? '') || first?.text === '}' || tokens[tokens.indexOf(opener) - 1] === first;
  return isHeader && !/^(?:=>|[(,=])$/.test(previous?.text ?? '');
}

/** Closes `opener` before the token at `index`. */
function close(source: Broken, opener: Token, index: number): Repair | undefined {
  const { text, tokens } = source;
  const closer = closerOf.get(opener.text) ?? '';
  const fault = `the \`${opener.text}\` of line ${opener.line} is never closed`;
  const start = tokens.indexOf(opener);
  const isBlock = tokens[start + 1]?.isFirst && (tokens[index]?.isFirst ?? true);
  const inside = tokens.slice(start + 1, index);
  if ((!isBlock || opener.text !== '{') && inside.at(-1)?.text === ';') inside.pop();
  const last = inside.at(-1) ?? opener;
  if (isBlock) return sure(fault, insertBelow(text, last.end, opener.indent + closer));
  if (last.text === ',' && tokens[index]?.isFirst) inside.pop();
  const atEnd = { label: `Close it at the end`, replacements: [insert((inside.at(-1) ?? opener).end, closer)] };

  const ways = earlierPlaces(source, opener, inside).map((token) => ({
    label: `Close it before \`${text.slice(token.start, last.end).slice(0, 40)}\``,
    replacements: [insert(tokens[tokens.indexOf(token) - 1]?.end ?? token.start, closer)],
  }));
  return { fault, ways: [...ways, atEnd] };
}

function remove({ text, tokens }: Broken, index: number): Repair | undefined {
  const [token, next] = [tokens[index], tokens[index + 1]];
  // In `a + b) * 2` it is an opening bracket that is missing, and nothing shows where.
  if (!token || !(next === undefined || next.isFirst || /^[;:{]$/.test(next.text))) return undefined;
  const isAlone = token.isFirst && (next?.isFirst ?? true);
  return sure(
    `the \`${token.text}\` of line ${token.line} closes nothing`,
    isAlone ? removeLines(text, token) : replace(token, ''),
  );
}
