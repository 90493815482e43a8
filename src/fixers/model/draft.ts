import { parseJson } from '../../system/json';
import { withoutThoughts } from './reply-text';

const readableField = /"(rootCause|path|search|replace|text|to)"\s{0,9}:\s{0,9}"((?:[^"\\]|\\.)*)/gs;
const longestDraft = 20_000;

/** What a person would want to read of a reply that is still arriving: prose, and edits as removed and added lines. */
export function draftOf(partialReply: string): string {
  const text = withoutThoughts(partialReply).slice(0, longestDraft);
  const fields = [...text.matchAll(readableField)];
  if (fields.length > 0) return fields.map(([, key = '', value = '']) => show(key, unescape(value))).join('\n');
  // The tail may be the start of JSON, a fence or a tag.
  const [prose = ''] = text.split(/[{[]\s{0,99}(?:["{]|$)|^\s{0,9}`{1,3}\w*$|^\s{0,9}<\w*$|^<{5}/m, 1);
  return prose.trim();
}

function show(key: string, value: string): string {
  if (key === 'rootCause' || key === 'path') return value;
  if (key === 'to') return `renamed to ${value}`;
  return value.replace(/\n$/, '').replace(/^/gm, key === 'search' ? '- ' : '+ ');
}

function unescape(value: string): string {
  return value.replace(/\\(?:u[\da-f]{0,4}|.)/gis, (escape) => {
    const character = parseJson(`"${escape}"`);
    return typeof character === 'string' ? character : '';
  });
}
