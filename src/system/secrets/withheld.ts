// A config or data file is shown as its keys and its shape. What is not known to be safe is left out.
import { formatOf, readLoosely, type Format } from './formats';
import type { Reading } from './formats/setting';
import { isHarmless, isNamedSecret } from './judge';
import { looksRandom } from './names';
import type { Span } from './shapes';

/** Whether the failure's message quotes a value, which makes it the one that failed. */
export function isQuotedIn(message: string, value: string): boolean {
  return value.length >= 3 && message.includes(value);
}

/** The words outside every key and value: comments, and whatever a fault in the file has made unreadable. */
function unread(text: string, { settings, names }: Reading): Span[] {
  const spans: Span[] = [];
  let from = 0;
  const known = [...settings, ...names].sort((a, b) => a.start - b.start);
  for (const { start, end } of [...known, { start: text.length, end: text.length }]) {
    for (const { 0: words, index } of text.slice(from, start).matchAll(/[\p{L}\p{N}](?:.*[^\s"',:>\]})-])?/gu)) {
      if (words.length > 3) spans.push({ start: from + index, end: from + index + words.length });
    }
    from = Math.max(from, end);
  }
  return spans;
}

/** Each line of a value on its own, so that indentation stays. */
function lineByLine(text: string, { start, end }: Span): Span[] {
  return [...text.slice(start, end).matchAll(/\S(?:.*\S)?/g)].map(({ 0: line, index }) => ({
    start: start + index,
    end: start + index + line.length,
  }));
}

export function findWithheld(format: Format, text: string, reading: Reading, message = ''): Span[] {
  const values = reading.settings.filter((setting) => {
    if (isNamedSecret(setting, 'settings')) return true;
    // The rows of a table are what the program works on, and its header says which cells are secret.
    return format !== 'table' && !isHarmless(setting) && !isQuotedIn(message, setting.value);
  });
  if (format === 'table') return values;
  // A mapping from tokens to their owners has its secrets for keys.
  const keys = reading.names.flatMap(({ start, end }) =>
    [...text.slice(start, end).matchAll(/[\w+/-]{16,}/g)]
      .filter(([word]) => looksRandom(word))
      .map(({ 0: word, index }) => ({ start: start + index, end: start + index + word.length })),
  );
  return [...values.flatMap((value) => lineByLine(text, value)), ...keys, ...unread(text, reading)];
}

const fileDiff = /^\+\+\+ "?b\/([^\t"\r\n]+).*\r?\n((?:(?:@@ |[ +\\]|-(?!-- )).*(?:\r?\n|$))+)/gm;

/** The same for the lines that a diff quotes from such a file. What it adds is its author's own. */
export function findWithheldInDiffs(text: string): Span[] {
  return [...text.matchAll(fileDiff)].flatMap(({ 0: whole, 1: file = '', 2: hunks = '', index }) => {
    const format = formatOf(file);
    if (!format) return [];
    const lines = hunks.replace(/^(?:[@\\+].*|-)/gm, (sign) => ' '.repeat(sign.length));
    const offset = index + whole.length - hunks.length;
    return findWithheld(format, lines, readLoosely(format, lines)).map(({ start, end }) => ({
      start: start + offset,
      end: end + offset,
    }));
  });
}
