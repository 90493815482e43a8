import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Node, Parser } from '@vscode/tree-sitter-wasm';
import { wasmPath } from '../system/assets';
import extensionsByGrammar from './grammars.json';
import { limits } from '../system/limits';
import { remember } from '../system/remember';

export type SyntaxNode = Node;
export type Grammar = keyof typeof extensionsByGrammar;

const grammars = new Map(
  Object.entries(extensionsByGrammar).flatMap(([grammar, extensions]) =>
    extensions.map((each) => [each, grammar as Grammar]),
  ),
);
let runtime: Promise<void> | undefined;
const parsers = new Map<Grammar, Promise<Parser>>();

export function grammarFor(file: string): Grammar | undefined {
  return grammars.get(path.extname(file).toLowerCase());
}

async function loadParser(grammar: Grammar): Promise<Parser> {
  const { Language, Parser } = await import('./tree-sitter');
  runtime ??= Parser.init({ locateFile: wasmPath });
  const [bytes] = await Promise.all([readFile(wasmPath(`tree-sitter-${grammar}.wasm`)), runtime]);
  return new Parser().setLanguage(await Language.load(bytes));
}

/**
 * Parses `text` and hands its tree to `read`. The tree is freed afterwards, so no node may outlive the call.
 * Gives undefined for a file with no grammar or past the size limit. Offsets and columns are UTF-16 units.
 */
export async function withSyntaxTree<Result>(
  file: string,
  text: string,
  read: (root: SyntaxNode, grammar: Grammar) => Result | Promise<Result>,
): Promise<Result | undefined> {
  const grammar = grammarFor(file);
  if (!grammar || text.length > limits.sourceFileBytes) return undefined;
  const parser = await remember(parsers, grammar, () => loadParser(grammar));
  const tree = parser.parse(text);
  if (!tree) return undefined;
  try {
    return await read(tree.rootNode, grammar);
  } finally {
    tree.delete();
  }
}

/** A node keeps the children that it was asked for, so a walk of a large file would leave all of it on the heap. */
export function forgetChildren(node: SyntaxNode): void {
  Object.assign(node, { _children: undefined, _namedChildren: undefined });
}
