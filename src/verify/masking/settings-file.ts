import { parse as parseToml } from 'smol-toml';
import { isKind, languageOf } from '../../languages';
import { parseIni } from '../../languages/manifest';
import { parseJsonWithComments } from '../../system/jsonc';
import type { Node } from './syntax/node';
import type { Tree } from './syntax/tree';
import { keyText } from './syntax/values';

/** A file's settings by dotted name, each value as text. */
export type FlatSettings = Map<string, string>;

function flatten(value: unknown, name: string, settings: FlatSettings): FlatSettings {
  if (typeof value === 'object' && value !== null && !Array.isArray(value))
    for (const [key, inner] of Object.entries(value)) flatten(inner, name ? `${name}.${key}` : key, settings);
  else settings.set(name, typeof value === 'string' ? value : JSON.stringify(value));
  return settings;
}

function readIni(text: string): FlatSettings {
  const sections = [...parseIni(text)].map(([name, options]) => [name, Object.fromEntries(options)] as const);
  return flatten(Object.fromEntries(sections), '', new Map());
}

function readScript(tree: Tree): FlatSettings {
  const settings: FlatSettings = new Map();
  const keyOf = (node: Node): string[] => (node.type === 'pair' && node.children[0] ? [keyText(node.children[0])] : []);
  const isSetting = (node: Node): boolean => node.type === 'pair' && node.children[1]?.type !== 'object';
  for (const pair of tree.nodes.filter(isSetting))
    settings.set([pair, ...pair.ancestors()].flatMap(keyOf).reverse().join('.'), pair.children[1]?.text ?? '');
  const code = tree.root
    .walk((node) => node.type === 'pair' || isKind(node, 'import'))
    .filter((node) => node.children.length === 0 && node.type !== 'object');
  const words = code.map((node) => node.text).filter((word) => !/^(module|exports|defineConfig)$/.test(word));
  if (words.length > 0) settings.set('(code)', words.join(' '));
  return settings;
}

/** Undefined when the text cannot be read in its format. */
export function readFlatSettings(path: string, text: string, tree?: Tree): FlatSettings | undefined {
  if (text.trim() === '') return new Map();
  if (tree) return languageOf(path)?.name === 'javascript' ? readScript(tree) : undefined;
  if (/\.(ini|cfg)$|^\.(flake8|coveragerc|npmrc)$/.test(path.replace(/^.*\//, ''))) return readIni(text);
  try {
    if (path.endsWith('.toml')) return flatten(parseToml(text), '', new Map());
    return flatten(parseJsonWithComments(text), '', new Map());
  } catch {
    return undefined;
  }
}
