import { parseJson } from '../../system/json';

/** The reply after a reasoning model's thoughts. Tags further on are left alone, as they may be part of an edit. */
export function withoutThoughts(reply: string): string {
  const opening = /^\s*<(think|thinking|reasoning)>/i.exec(reply);
  if (opening) {
    const closing = new RegExp(`</${opening[1]}>`, 'i').exec(reply);
    return closing ? reply.slice(closing.index + closing[0].length) : '';
  }
  // Some chat templates put the opening tag in the prompt.
  const closing = /^<\/think>/m.exec(reply);
  const isWithinEdit = closing && /<think>|<{5} ?SEARCH/.test(reply.slice(0, closing.index));
  return closing && !isWithinEdit ? reply.slice(closing.index + closing[0].length) : reply;
}

/**
 * The JSON objects and lists of objects in a text, whatever prose or fences surround them.
 * Undefined if one is broken, as the others would then be only part of the answer.
 */
export function jsonValues(text: string): unknown[] | undefined {
  const values: unknown[] = [];
  const start = /(?:\[\s{0,99})?\{\s{0,99}"/g;
  for (let found = start.exec(text); found; found = start.exec(text)) {
    const scanned = scanValue(text, found.index);
    if (!scanned) return undefined;
    const value = parseJson(scanned.json);
    // Prose may quote a dictionary of the program's, which need not be JSON.
    if (value !== undefined) values.push(value);
    else if (/"(edits|path|rootCause)"/.test(scanned.json)) return undefined;
    start.lastIndex = scanned.end;
  }
  return values;
}

/** The closed code blocks of a text, each without its last line break. */
export function codeBlocks(text: string): { language: string; code: string }[] {
  const blocks = [...text.matchAll(/^ {0,3}```([^\n`]*)\n([^]*?)^ {0,3}```/gm)];
  return blocks.map(([, language = '', code = '']) => ({ language, code: code.replace(/\r?\n$/, '') }));
}

export function hasKey<Key extends string>(value: unknown, key: Key): value is Record<Key, unknown> {
  return typeof value === 'object' && value !== null && key in value;
}

/** Reads to the matching bracket, fixing the usual mistakes: raw line breaks, stray backslashes and final commas. */
function scanValue(text: string, from: number): { json: string; end: number } | undefined {
  const parts: string[] = [];
  let depth = 0;
  let inString = false;
  for (let index = from; index < text.length; index++) {
    const character = text.charAt(index);
    if (inString && character === '\\') {
      const next = text.charAt(index + 1);
      const isEscape = /["\\/bfnrtu]/.test(next);
      parts.push(isEscape ? `\\${next}` : next === "'" ? '' : '\\\\');
      if (isEscape) index++;
    } else if (character === '"') {
      inString = !inString;
      parts.push(character);
    } else if (inString) {
      parts.push(character < ' ' ? JSON.stringify(character).slice(1, -1) : character);
    } else if (character === '}' || character === ']') {
      if (parts.at(-1) === ',') parts.pop();
      parts.push(character);
      if (--depth === 0) return { json: parts.join(''), end: index + 1 };
    } else if (character.trim()) {
      if (character === '{' || character === '[') depth++;
      parts.push(character);
    }
  }
  return undefined;
}
