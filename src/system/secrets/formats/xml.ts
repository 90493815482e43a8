import { withKey, type Reading, type Setting } from './setting';

const piece =
  /<!--[^]*?(?:-->|$)|<!\[CDATA\[([^]*?)(?:\]\]>|$)|<([/?]?)([\w:.-]+)((?:"[^"<]*"|'[^'<]*'|[^<>"'])*)>|([^<\s][^<]*)/dg;
const attribute = /(?<=\s)([\w:.-]+)\s*=\s*(["'])(.*?)\2/dgs;
const entities: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

function settingOf(keys: readonly string[], written: string, start: number, group?: number): Setting {
  const value = written.replace(/&(amp|lt|gt|quot|apos);/g, (_, name: string) => entities[name] ?? '');
  return { keys, value, start, end: start + written.length, group };
}

/** Adds an element's attributes, which start at `from`, and gives the keys of what the element holds. */
function readAttributes(reading: Reading, own: readonly string[], attributes: string, from: number): readonly string[] {
  let keys = own;
  for (const { 0: whole, 1: name = '', 3: value = '', index } of attributes.matchAll(attribute)) {
    const start = from + index;
    reading.names.push({ start, end: start + name.length });
    reading.settings.push(settingOf(withKey(own, name), value, start + whole.length - value.length - 1, from));
    // As in <entry key="password">…</entry>.
    if (/^(?:name|key)$/i.test(name)) keys = withKey(keys, value);
  }
  return keys;
}

/** Attributes and the text of elements, each with its place, which the XML parser that reads test reports does not give. */
export function readXml(text: string): Reading {
  const reading: Reading = { settings: [], names: [] };
  const open: { keys: readonly string[]; start: number }[] = [];
  for (const { 1: data, 2: sign, 3: tag, 4: attributes = '', 5: words, index, indices } of text.matchAll(piece)) {
    const outer = open.at(-1)?.keys ?? [];
    const content = data ?? words?.trimEnd();
    if (content === undefined && tag === undefined) continue;
    const [from] = indices?.[1] ?? indices?.[4] ?? [index];
    reading.names.push({ start: index, end: from });
    if (content !== undefined) reading.settings.push(settingOf(outer, content, from, open.at(-2)?.start));
    const keys = readAttributes(reading, withKey(outer, tag), attributes, from);
    if (sign === '/') open.pop();
    else if (sign === '' && !attributes.endsWith('/')) open.push({ keys, start: index });
  }
  return reading;
}
