import { insert, nextLine, offsetOf, replace } from '../edits';
import { sure, type BrokenFile, type SyntaxRepair } from './tokens';

const chain = String.raw`[\w$]+(?:\.[\w$]+|\[[^[\]{}]*\]|\([^(){}]*\))*`;
const format = String.raw`(?:![rsa])?(?::[<>^]?[+,\d]*(?:\.\d+)?[dfes%]?(?<!:))?`;
/** What follows cannot go on with the value: the end of the text, another placeholder, or prose. */
const prose = String.raw`(?=[)\]]?[.,:;!?]?(?:$| \$?\{)|[.,:;!?]? (?!(?:if|in|is|or|and|not|for|instanceof)\b)\p{L}|[!?] )`;
const closedInTime = /^[^{}]*(?:\{[^{}]*\}[^{}]*)*\}/;

/** A placeholder of an f-string or a template that is never closed: `f"Hello {name, welcome"`. */
export function unclosedPlaceholder({ text, tokens, isPython }: BrokenFile): SyntaxRepair | undefined {
  const strings = isPython
    ? tokens.filter((token) => token.kind === 'string' && /^r?f/i.test(token.text))
    : [...text.matchAll(/`[^`\n]*`/g)]
        .map(({ 0: found, index: start }) => ({ text: found, start }))
        .filter(({ start }) => tokens.some((token) => token.start === start && token.kind === 'mark'));
  const opening = new RegExp(isPython ? String.raw`(?<!\{)\{(?!\{)` : String.raw`\$\{`, 'g');
  const value = new RegExp(`^${chain}${isPython ? format : ''}${prose}`, 'u');
  const replacements = strings.flatMap((string) => {
    const content = string.text.replace(/(?:"""|'''|["'`])$/, '');
    return [...content.matchAll(opening)].flatMap(({ 0: mark, index }) => {
      const rest = content.slice(index + mark.length);
      const length = closedInTime.test(rest) ? undefined : value.exec(rest)?.[0].length;
      if (length === undefined) return [];
      const start = string.start + index + mark.length + length;
      const closer = rest.charAt(length);
      const isMistyped = /[)\]]/.test(closer) && !content.slice(0, index).includes(closer === ')' ? '(' : '[');
      return [isMistyped ? replace({ start, end: start + 1 }, '}') : insert(start, '}')];
    });
  });
  return replacements.length > 0 ? sure('a placeholder lacks its `}`', ...replacements) : undefined;
}

/** Before Python 3.12, `f"{row["name"]}"` ends at its second quote. */
export function nestedQuotes({ text, line }: BrokenFile): SyntaxRepair | undefined {
  const start = offsetOf(text, line);
  const code = text.slice(start, nextLine(text, start));
  const quote = /\bf(["'])/.exec(code);
  const [, mark = ''] = quote ?? [];
  const other = mark === '"' ? "'" : '"';
  if (!quote) return undefined;
  const inner: number[] = [];
  let depth = 0;
  for (let at = quote.index + 2; at < code.length && (depth > 0 || code[at] !== mark); at++) {
    const character = code.charAt(at);
    depth += Number(character === '{') - Number(character === '}');
    if (depth > 0 && character === other) return undefined;
    if (character === mark) inner.push(start + at);
  }
  if (depth !== 0 || inner.length === 0 || inner.length % 2 === 1) return undefined;
  return sure(
    'an f-string contains the quote that encloses it',
    ...inner.map((at) => replace({ start: at, end: at + 1 }, other)),
  );
}
