import type { TextRange } from '../ranges';
import { insideQuotes, withKey, type Reading } from './setting';

const section = /^\[\[?[\w .:"'/@-]{1,200}\]\]?(?=\s*(?:[#;]|$))/;
// The second form is an .npmrc's `//host/:_authToken=`.
const assignment =
  /^(?:export )?["']?([\w.$@/[\]-]{1,100}(?: \w{1,20}){0,3}|\/\/[^\s=]{1,200})["']?\s*(?:=(?!=|$(?<=\w{20}=))|:(?=\s|$))\s*/;
// As in .properties and .conf files: `name:value` and `name value`.
const looseAssignment = /^([A-Za-z][\w.-]{0,100})(?::|\s+)/;

/**
 * INI, .properties, .env and .conf files, and what can still be read of YAML or TOML that does not parse.
 * A line with no key of its own goes on with the value above it.
 */
export function readLines(text: string): Reading {
  const reading: Reading = { settings: [], names: [] };
  let heading: readonly string[] = [];
  let above: { indent: number; keys: readonly string[]; isBlock: boolean }[] = [];
  let group = 0;
  for (const { 1: margin = '', 2: rest = '', index } of text.matchAll(/^([ \t\uFEFF]*(?:- +)?)(\S.*)/gm)) {
    const [line, start] = [rest.trimEnd(), index + margin.length];
    if (/^[#;]/.test(line)) continue;
    const title = margin === '' ? section.exec(line)?.[0] : undefined;
    if (title !== undefined || margin.includes('-')) group = start;
    if (title !== undefined) {
      [heading, above] = [title.match(/[\w-]+/g) ?? [], []];
      reading.names.push({ start, end: start + title.length });
      continue;
    }
    above = above.filter(({ indent }) => indent < margin.length);
    const parent = above.at(-1);
    const { 0: head = '', 1: key } = keyOf(line, parent) ?? [];
    const keys = withKey(parent?.keys ?? heading, key);
    const isBlock = /^[|>][+\d-]{0,2}$/.test(line.slice(head.length));
    if (key !== undefined) above.push({ indent: margin.length, keys, isBlock: isBlock || line.endsWith('\\') });
    reading.names.push({ start, end: start + (isBlock ? line : head).length });
    const range = valueRange(text, start + head.length, start + line.length);
    if (!isBlock && range.end > range.start)
      reading.settings.push({ keys, value: text.slice(range.start, range.end), ...range, group });
  }
  return reading;
}

function keyOf(line: string, parent: { isBlock: boolean } | undefined): RegExpExecArray | null {
  if (parent?.isBlock) return null;
  return assignment.exec(line) ?? (parent && !/[;{]$/.test(line) ? null : looseAssignment.exec(line));
}

/** Without its quotes, and a comment after it. */
function valueRange(text: string, start: number, end: number): TextRange {
  const value = text.slice(start, end);
  const quoted = /^(?:"[^"]*"|'[^']*')(?=[,;]?\s*(?:[#;]|$))/.exec(value)?.[0];
  return insideQuotes(text, start, start + (quoted ?? value.split(/\s[#;]/, 1)[0] ?? '').trimEnd().length);
}
