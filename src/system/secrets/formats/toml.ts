import { parseTOML, type AST } from 'toml-eslint-parser';
import { insideQuotes, type Reading } from './setting';

/** Throws if the text is not TOML. */
export function readToml(text: string): Reading {
  const reading: Reading = { settings: [], names: [] };
  const under = (keys: readonly string[], { keys: parts, range: [start, end] }: AST.TOMLKey): string[] => {
    reading.names.push({ start, end });
    return [...keys, ...parts.map((part) => (part.type === 'TOMLBare' ? part.name : part.value))];
  };
  const walk = (node: AST.TOMLNode, keys: readonly string[], group: number): void => {
    const [start, end] = node.range;
    if (node.type === 'TOMLValue') {
      const value = node.kind === 'string' ? node.value : text.slice(start, end);
      reading.settings.push({ keys, value, ...insideQuotes(text, start, end), group });
    } else if (node.type === 'TOMLKeyValue') walk(node.value, under(keys, node.key), group);
    else if (node.type === 'TOMLArray') for (const item of node.elements) walk(item, keys, start);
    else if ('body' in node) {
      const inner = node.type === 'TOMLTable' ? under(keys, node.key) : keys;
      for (const item of node.body) walk(item, inner, start);
    }
  };
  walk(parseTOML(text), [], 0);
  return reading;
}
