import { isAlias, isMap, isNode, isScalar, isSeq, parseAllDocuments, type Scalar } from 'yaml';
import type { TextRange } from '../ranges';
import { insideQuotes, withKey, type Reading } from './setting';

function labelsOf({ anchor, tag }: Pick<Scalar, 'anchor' | 'tag'>, text: string, start: number): TextRange[] {
  return [anchor, tag?.replace(/^.*:/, '')].flatMap((word) => {
    const at = word ? text.lastIndexOf(word, start - 1) : -1;
    return word && at >= 0 ? [{ start: at, end: at + word.length }] : [];
  });
}

/** Throws if the text is not YAML. */
export function readYaml(text: string): Reading {
  const reading: Reading = { settings: [], names: [] };
  const anchors = new Set<string>();
  const rangeOf = ({ range, type }: Scalar): TextRange => {
    const [start = 0, end = 0] = range ?? [];
    const header = type?.startsWith('BLOCK') ? text.indexOf('\n', start) + 1 || end : undefined;
    return header === undefined ? insideQuotes(text, start, end) : { start: header, end };
  };
  const walk = (node: unknown, keys: readonly string[], group?: number): void => {
    if (!isNode(node)) return;
    const [start = 0, end = 0] = node.range ?? [];
    if (isAlias(node)) {
      // A password that starts with a star reads as an alias of nothing.
      if (!anchors.has(node.source)) throw new SyntaxError('An alias has no anchor.');
      reading.names.push({ start, end });
      return;
    }
    if (node.anchor !== undefined) anchors.add(node.anchor);
    // An anchor or a tag with no value after it is a password that starts with & or !.
    if (end > start) reading.names.push(...labelsOf(node, text, start));
    if (isScalar(node)) reading.settings.push({ keys, value: String(node.value), ...rangeOf(node), group });
    else if (isSeq(node)) for (const item of node.items) walk(item, keys, start);
    else if (isMap(node)) {
      for (const { key, value } of node.items) {
        if (isScalar(key) && value) reading.names.push(rangeOf(key));
        walk(value, withKey(keys, isScalar(key) ? String(key.value) : ''), start);
      }
    }
  };
  // In the failsafe schema every value stays the text that it was written as.
  for (const { errors, contents } of parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false })) {
    if (errors[0]) throw errors[0];
    if (isScalar(contents) && contents.value) throw new SyntaxError('The document has no keys.');
    walk(contents, []);
  }
  return reading;
}
