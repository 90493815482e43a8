// A config or data file is shown as its keys and its shape. What is not known to be safe is left out.
import { formatOf, readLoosely, type FileFormat } from './formats';
import type { Reading } from './formats/setting';
import { isHarmless, isNamedSecret } from './values';
import { looksRandom } from './names';
import { matchesIn, moved, type TextRange } from './ranges';

/** Whether the failure's message quotes a value, which makes it the one that failed. */
export function isQuotedIn(message: string, value: string): boolean {
  return value.length >= 3 && message.includes(value);
}

/** The words outside every key and value: comments, and whatever a fault in the file has made unreadable. */
function unread(text: string, { settings, names }: Reading): TextRange[] {
  const ranges: TextRange[] = [];
  let from = 0;
  const known = [...settings, ...names].sort((a, b) => a.start - b.start);
  for (const { start, end } of [...known, { start: text.length, end: text.length }]) {
    for (const words of matchesIn(text, { start: from, end: start }, /[\p{L}\p{N}](?:.*[^\s"',:>\]})-])?/gu)) {
      if (words.found.length > 3) ranges.push(words);
    }
    from = Math.max(from, end);
  }
  return ranges;
}

export function findWithheld(format: FileFormat, text: string, reading: Reading, message = ''): TextRange[] {
  const values = reading.settings.filter((setting) => {
    if (isNamedSecret(setting, 'settings')) return true;
    // The rows of a table are what the program works on, and its header says which cells are secret.
    return format !== 'table' && !isHarmless(setting) && !isQuotedIn(message, setting.value);
  });
  if (format === 'table') return values;
  // A mapping from tokens to their owners has its secrets for keys.
  const words = reading.names.flatMap((name) => matchesIn(text, name, /[\w+/-]{16,}/g));
  // Each line of a value is hidden on its own, so that indentation stays.
  const lines = values.flatMap((value) => matchesIn(text, value, /\S(?:.*\S)?/g));
  return [...lines, ...words.filter(({ found }) => looksRandom(found)), ...unread(text, reading)];
}

const fileDiff = /^\+\+\+ "?b\/([^\t"\r\n]+).*\r?\n((?:(?:@@ |[ +\\]|-(?!-- )).*(?:\r?\n|$))+)/gm;

/** The same for the lines that a diff quotes from such a file. What it adds is its author's own. */
export function findWithheldInDiffs(text: string): TextRange[] {
  return [...text.matchAll(fileDiff)].flatMap(({ 0: whole, 1: file = '', 2: hunks = '', index }) => {
    const format = formatOf(file);
    if (!format) return [];
    const lines = hunks.replace(/^(?:[@\\+].*|-)/gm, (sign) => ' '.repeat(sign.length));
    return moved(findWithheld(format, lines, readLoosely(format, lines)), index + whole.length - hunks.length);
  });
}
