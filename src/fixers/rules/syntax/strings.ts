import { insert, lineStart, replace } from '../edits';
import { closerOf, sure, type BrokenFile, type SyntaxRepair } from './tokens';

const lookAlikes = new Map(
  Object.entries({
    '“': '"',
    '”': '"',
    '‘': "'",
    '’': "'",
    '\u00a0': ' ',
    '\u200b': '',
    '−': '-',
    '–': '-',
    '，': ',',
    '：': ':',
    '（': '(',
    '）': ')',
  }),
);

/** Typographic quotes, dashes and spaces, as pasted from a document. */
export function pastedCharacters({ tokens }: BrokenFile): SyntaxRepair | undefined {
  // Between typographic quotes, the others are part of the text.
  let closing: string | undefined;
  const found = tokens.filter(({ kind, text, isFirst }) => {
    if (isFirst) closing = undefined;
    if (kind !== 'mark' || !lookAlikes.has(text) || (closing !== undefined && text !== closing)) return false;
    closing = closing === undefined ? { '“': '”', '‘': '’' }[text] : undefined;
    return true;
  });
  if (found.length === 0) return undefined;
  return sure(
    'typographic characters stand where plain ones belong',
    ...found.map((token) => replace(token, lookAlikes.get(token.text) ?? '')),
  );
}

/** A string that runs to the end of its line. */
export function unclosedString({ text, tokens }: BrokenFile): SyntaxRepair | undefined {
  const token = tokens.find(({ kind }) => kind === 'open');
  if (!token) return undefined;
  const quote = token.text.charAt(0);
  const other = quote === '"' ? "'" : '"';
  const before = tokens.filter(({ line, start }) => line === token.line && start < token.start);
  const cut = before.find(
    (item) =>
      item.kind === 'string' && item.text.endsWith("'") && /^\w'\w/.test(text.slice(item.end - 2, item.end + 1)),
  );
  if (cut && quote === "'") return sure('an apostrophe ends a string early', insert(cut.end - 1, '\\'));
  // With another string before it, the missing quote may be that one's.
  const previous = before.findLast(({ kind }) => kind === 'string');
  if (previous && /\w/.test(text.charAt(previous.end))) return undefined;

  let owed = '';
  for (let open = token.opener; open?.line === token.line; open = open.opener) owed += `\\${closerOf.get(open.text)}`;
  const isHeader = /^\s*(?:if|elif|while|for|with)\b/.test(text.slice(lineStart(text, token.start), token.start));
  const tail = new RegExp(`${owed}${isHeader ? '\\s*[:{]' : '[,;]?'}\\s*$`).exec(token.text);
  const content = token.text.slice(1, tail?.index);
  if (!tail) return undefined;
  const end = token.start + tail.index;
  if (content.endsWith(other) && content.split(other).length === 2) {
    return sure('a string opens and closes with different quotes', replace({ start: end - 1, end }, quote));
  }
  const close = { label: 'Close the string at the end', replacements: [insert(end, quote)] };
  // In `"Total:, total)`, the string may have been meant to end sooner.
  const sooner = /(?:, [\w.]+(?:[([].*)?|, \w+=.*| [+%] [\w(].*|\.format\(.*|\s+(?:#|\/\/) .*)$/.exec(content);
  const isProse =
    sooner !== null && /^, \w+$/.test(sooner[0]) && !tokens.some((item) => item.text === sooner[0].slice(2));
  if (!sooner || isProse) return { fault: 'a string lacks its closing quote', ways: [close] };
  const early = {
    label: `Close the string before \`${sooner[0].trim()}\``,
    replacements: [insert(token.start + 1 + sooner.index, quote)],
  };
  return { fault: 'a string lacks its closing quote', ways: [early, close] };
}
