import path from 'node:path';
import { Language, Parser, type Node } from '@vscode/tree-sitter-wasm';
import { wasmPath } from './assets';
import { limits } from './limits';

export type SyntaxNode = Node;
export type Grammar = 'python' | 'javascript' | 'typescript' | 'tsx' | 'go' | 'java' | 'rust';

const grammarsByExtension: Readonly<Record<string, Grammar>> = {
  '.py': 'python',
  '.pyi': 'python',
  '.pyw': 'python',
  '.js': 'javascript',
  '.jsx': 'javascript',
  '.mjs': 'javascript',
  '.cjs': 'javascript',
  '.ts': 'typescript',
  '.mts': 'typescript',
  '.cts': 'typescript',
  '.tsx': 'tsx',
  '.go': 'go',
  '.java': 'java',
  '.rs': 'rust',
};

let runtime: Promise<void> | undefined;
const parsers = new Map<Grammar, Promise<Parser>>();

export function grammarFor(file: string): Grammar | undefined {
  return grammarsByExtension[path.extname(file).toLowerCase()];
}

async function loadParser(grammar: Grammar): Promise<Parser> {
  await (runtime ??= Parser.init({ locateFile: (name) => wasmPath(name) }));
  return new Parser().setLanguage(await Language.load(wasmPath(`tree-sitter-${grammar}.wasm`)));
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
  const parser = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, parser);
  const tree = (await parser).parse(text);
  if (!tree) return undefined;
  try {
    return await read(tree.rootNode, grammar);
  } finally {
    tree.delete();
  }
}
