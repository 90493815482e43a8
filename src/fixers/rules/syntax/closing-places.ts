import { commasIn, directlyIn, endsValue, type BrokenFile, type Token } from './tokens';

const operator = /^(?:[-+*/%]|[<>]=?|[=!]==?|!==|and|or|is|in|if|\?|&&|\|\|)$/;
/** These give nothing that an operator could go on with. */
const takesAll = /^(?:print|log|append|push|write|if|while|assert)$/;
/** In Python, these give an iterator, with which no arithmetic can be done. */
const givesIterator = /^(?:zip|range|enumerate|reversed|map|filter|open)$/;
/** The fewest and most arguments of built-in functions. */
const builtInCounts: readonly (readonly [RegExp, number, number])[] = [
  [/^(?:len|str|float|abs|list|set|tuple|repr|reversed|sorted|sqrt|floor|ceil|Number|String|join|append)$/, 1, 1],
  [/^(?:round|sum|int|get|enumerate|parseInt)$/, 1, 2],
  [/^range$/, 1, 3],
  [/^(?:isinstance|issubclass|hasattr|getattr|setattr|replace|divmod)$/, 2, 3],
  [/^(?:min|max)$/, 1, Infinity],
  [/^(?:print|log)$/, 0, Infinity],
];

/** The tokens before which `opener` might close, other than at the end of `inside`, and with another result. */
export function earlierPlaces(source: BrokenFile, opener: Token, inside: readonly Token[]): Token[] {
  if (opener.text === '{') return [];
  const isWhole = takesAll.test(nameBefore(opener));
  return [
    ...(isWhole ? [] : operatorPlaces(source, opener, inside)),
    ...suffixPlaces(opener, inside),
    ...(opener.text === '(' ? innerPlaces(source, opener, inside) : []),
  ];
}

const nameBefore = ({ previous }: Token): string => previous?.text ?? '';

const isGroup = ({ isFirst, previous }: Token): boolean => isFirst || !endsValue(previous);

/** `(a + b * c`, `len(a + 1` and `max(a, b * 2`. */
function operatorPlaces(source: BrokenFile, opener: Token, inside: readonly Token[]): Token[] {
  const own = directlyIn(inside, opener);
  const lastArgument = own.slice(own.findLastIndex(({ text }) => text === ',') + 1);
  if (own.some(({ text }) => /^(?:for|=>|lambda)$/.test(text))) return [];
  if (isGroup(opener) && lastArgument.length < own.length) return [];
  const isIterator = source.isPython && givesIterator.test(nameBefore(opener));
  const operators = lastArgument.filter(
    (token) => operator.test(token.text) && !(isIterator && /^[-+*/%]$/.test(token.text)) && endsValue(token.previous),
  );
  return operators.slice(isGroup(opener) ? 1 : 0);
}

/** In `line.split(","[0]`, the index is more likely meant for the call's result. */
function suffixPlaces(opener: Token, inside: readonly Token[]): Token[] {
  const name = nameBefore(opener);
  const givesList =
    /^(?:sorted|list|r?split|splitext|findall|match|exec|most_common)$/.test(name) &&
    !(givesIterator.test(inside[0]?.text ?? '') && inside[1]?.text === '(');
  const isMethodCall = opener.previous?.previous?.text === '.' && !takesAll.test(name);
  const suffixes = inside.filter((token, at) => {
    const previous = inside[at - 1];
    const followsLiteral = previous?.kind === 'string' || previous?.kind === 'number';
    if (token.text === '[') return followsLiteral || (givesList && previous?.kind === 'word');
    const isOfLiteral = /^(?:join|format|repeat)$/.test(inside[at + 1]?.text ?? '');
    return token.text === '.' && followsLiteral && isMethodCall && !isOfLiteral;
  });
  return suffixes.slice(-1);
}

/** The last `)` may be the outer one, with an inner one missing: `round(sum(prices, 2)`, `print((a + b / 2)`. */
function innerPlaces(source: BrokenFile, outer: Token, inside: readonly Token[]): Token[] {
  const last = inside.at(-1);
  const inner = last?.opener;
  if (last?.text !== ')' || inner?.text !== '(') return [];
  const content = inside.slice(inside.indexOf(inner) + 1, -1);
  const isWhole = takesAll.test(nameBefore(outer));
  const commas = commasIn(content, inner);
  const [own, outerCounts] = [inner, outer].map((opener) => argumentCounts(source, opener));
  const outerCount = commasIn(inside, outer).length + 1;
  const splits = commas.filter((_, index) => {
    if (!own || index + 1 < own.fewest || index + 1 > own.most) return false;
    // `print` takes anything, so it is no evidence against an inner call that is complete as written.
    if (commas.length >= own.most) return true;
    return !isWhole && outerCounts !== undefined && outerCount + commas.length - index <= outerCounts.most;
  });
  return [
    ...splits,
    ...(isWhole && !isGroup(inner) ? [] : operatorPlaces(source, inner, content)),
    ...innerPlaces(source, inner, content),
  ];
}

/** How many arguments the function before a `(` takes, if the file defines it or it is built in. */
export function argumentCounts({ tokens }: BrokenFile, opener: Token): { fewest: number; most: number } | undefined {
  const name = nameBefore(opener);
  const defined = tokens.find(({ text, previous }) => text === name && /^(?:def|function)$/.test(previous?.text ?? ''));
  if (!defined?.next) {
    const [, fewest, most] = builtInCounts.find(([names]) => names.test(name)) ?? [];
    return fewest === undefined || most === undefined ? undefined : { fewest, most };
  }
  const list = directlyIn(tokens, defined.next).map(({ text }) => text);
  const parameters = list
    .join(' ')
    .split(',')
    .filter((text) => !/^\s*(?:self|cls)?\s*$/.test(text));
  const fewest = parameters.filter((text) => !/[=*]|\.\.\./.test(text)).length;
  return { fewest, most: list.includes('*') || list.includes('...') ? Infinity : parameters.length };
}
