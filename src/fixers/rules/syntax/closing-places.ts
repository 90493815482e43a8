import { depthChange, enclosedAt, isCloser, keywordsOf, outermost, type Broken, type Token } from './tokens';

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
export function earlierPlaces(source: Broken, opener: Token, inside: readonly Token[]): Token[] {
  if (opener.text === '{') return [];
  const isWhole = takesAll.test(nameBefore(source, opener));
  return [
    ...(isWhole ? [] : operatorPlaces(source, opener, inside)),
    ...suffixPlaces(source, opener, inside),
    ...(opener.text === '(' ? innerPlaces(source, opener, inside) : []),
  ];
}

const tokenBefore = ({ tokens }: Broken, token: Token, steps = 1): Token | undefined =>
  tokens[tokens.indexOf(token) - steps];
const nameBefore = (source: Broken, opener: Token): string => tokenBefore(source, opener)?.text ?? '';
const commasIn = (inside: readonly Token[]): Token[] => outermost(inside).filter(({ text }) => text === ',');

function endsValue(source: Broken, token: Token | undefined): boolean {
  if (!token) return false;
  return token.kind === 'mark' ? isCloser(token) : !keywordsOf(source).has(token.text);
}

const isGroup = (source: Broken, opener: Token): boolean =>
  opener.isFirst || !endsValue(source, tokenBefore(source, opener));

/** `(a + b * c`, `len(a + 1` and `max(a, b * 2`. */
function operatorPlaces(source: Broken, opener: Token, inside: readonly Token[]): Token[] {
  const own = outermost(inside);
  const lastArgument = own.slice(own.findLastIndex(({ text }) => text === ',') + 1);
  if (own.some(({ text }) => /^(?:for|=>|lambda)$/.test(text))) return [];
  if (isGroup(source, opener) && lastArgument.length < own.length) return [];
  const isIterator = source.isPython && givesIterator.test(nameBefore(source, opener));
  const operators = lastArgument.filter(
    (token) =>
      operator.test(token.text) &&
      !(isIterator && /^[-+*/%]$/.test(token.text)) &&
      endsValue(source, tokenBefore(source, token)),
  );
  return operators.slice(isGroup(source, opener) ? 1 : 0);
}

/** In `line.split(","[0]`, the index is more likely meant for the call's result. */
function suffixPlaces(source: Broken, opener: Token, inside: readonly Token[]): Token[] {
  const name = nameBefore(source, opener);
  const givesList =
    /^(?:sorted|list|r?split|splitext|findall|match|exec|most_common)$/.test(name) &&
    !(givesIterator.test(inside[0]?.text ?? '') && inside[1]?.text === '(');
  const isMethodCall = tokenBefore(source, opener, 2)?.text === '.' && !takesAll.test(name);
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
function innerPlaces(source: Broken, outer: Token, inside: readonly Token[]): Token[] {
  let depth = 0;
  const at = inside.findLastIndex((token) => (depth += depthChange(token)) === 0);
  const inner = inside[at];
  if (inner?.text !== '(' || inside.at(-1)?.text !== ')') return [];
  const content = inside.slice(at + 1, -1);
  const isWhole = takesAll.test(nameBefore(source, outer));
  const commas = commasIn(content);
  const [own, outerCounts] = [inner, outer].map((opener) => argumentCounts(source, opener));
  const outerCount = commasIn(inside).length + 1;
  const splits = commas.filter((_, index) => {
    if (!own || index + 1 < own.fewest || index + 1 > own.most) return false;
    // `print` takes anything, so it is no evidence against an inner call that is complete as written.
    if (commas.length >= own.most) return true;
    return !isWhole && outerCounts !== undefined && outerCount + commas.length - index <= outerCounts.most;
  });
  return [
    ...splits,
    ...(isWhole && !isGroup(source, inner) ? [] : operatorPlaces(source, inner, content)),
    ...innerPlaces(source, inner, content),
  ];
}

/** How many arguments the function before a `(` takes, if the file defines it or it is built in. */
export function argumentCounts(source: Broken, opener: Token): { fewest: number; most: number } | undefined {
  const { tokens } = source;
  const name = nameBefore(source, opener);
  const at = tokens.findIndex(
    ({ text }, index) => text === name && /^(?:def|function)$/.test(tokens[index - 1]?.text ?? ''),
  );
  if (at < 0) {
    const [, fewest, most] = builtInCounts.find(([names]) => names.test(name)) ?? [];
    return fewest === undefined || most === undefined ? undefined : { fewest, most };
  }
  const list = enclosedAt(tokens, at + 1).map(({ text }) => text);
  const parameters = list
    .join(' ')
    .split(',')
    .filter((text) => !/^\s*(?:self|cls)?\s*$/.test(text));
  const fewest = parameters.filter((text) => !/[=*]|\.\.\./.test(text)).length;
  return { fewest, most: list.includes('*') || list.includes('...') ? Infinity : parameters.length };
}
