import { withKey, type Reading } from './setting';

const piece =
  /<!--[^]*?(?:-->|$)|<!\[CDATA\[([^]*?)(?:\]\]>|$)|<([/?]?)([\w:.-]+)((?:"[^"<]*"|'[^'<]*'|[^<>"'])*)>|([^<\s][^<]*)/dg;
const attribute = /(?<=\s)([\w:.-]+)\s*=\s*(["'])(.*?)\2/dgs;
const entities: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** Attributes and the text of elements, each with its place, which the XML parser that reads test reports does not give. */
export function readXml(text: string): Reading {
  const reading: Reading = { settings: [], names: [] };
  const open: { keys: readonly string[]; start: number }[] = [];
  const add = (keys: readonly string[], written: string, start: number, group?: number): void => {
    const value = written.replace(/&(amp|lt|gt|quot|apos);/g, (_, name: string) => entities[name] ?? '');
    reading.settings.push({ keys, value, start, end: start + written.length, group });
  };
  for (const { 1: data, 2: sign, 3: tag, 4: attributes = '', 5: words, index, indices } of text.matchAll(piece)) {
    const outer = open.at(-1)?.keys ?? [];
    const content = data ?? words?.trimEnd();
    const contentStart = indices?.[1]?.[0] ?? index;
    if (content !== undefined) add(outer, content, contentStart, open.at(-2)?.start);
    if (tag === undefined) {
      if (content !== undefined) reading.names.push({ start: index, end: contentStart });
      continue;
    }
    const from = indices?.[4]?.[0] ?? index;
    reading.names.push({ start: index, end: from });
    let keys = withKey(outer, tag);
    for (const { 0: whole, 1: name = '', 3: value = '', index: at } of attributes.matchAll(attribute)) {
      reading.names.push({ start: from + at, end: from + at + name.length });
      add(withKey(withKey(outer, tag), name), value, from + at + whole.length - value.length - 1, index);
      // As in <entry key="password">…</entry>.
      if (/^(?:name|key)$/i.test(name)) keys = withKey(keys, value);
    }
    if (sign === '/') open.pop();
    else if (sign === '' && !attributes.endsWith('/')) open.push({ keys, start: index });
  }
  return reading;
}
