import { Codebase } from '../../src/context/code/codebase';
import { withSyntaxTree, type SyntaxNode } from '../../src/languages/syntax';
import type { RealPackage } from './packages';

function tokensOf(node: SyntaxNode): string[] {
  if (node.type === 'comment' || /^import_(?:from_)?statement$/.test(node.type)) return [];
  // A `var` that was made a `const` is mended as well by `let`, once the tests pass.
  if (node.type === 'let') return ['var'];
  if (node.childCount === 0 || node.type === 'string') return [node.text];
  const inner = node.children.flatMap((child) => (child ? tokensOf(child) : []));
  // In Python, indentation is meaning.
  return node.type === 'block' ? ['{', ...inner, '}'] : inner;
}

/** A file's tokens, and what each of its imports binds. */
async function meaningOf(codebase: Codebase, source: string): Promise<string | undefined> {
  const file = await codebase.open(source);
  if (!file) return undefined;
  const bindings: string[] = [];
  for (const item of file.imports) {
    const defined = item.imported && item.local ? (await codebase.find(file, item.local))?.file.path : undefined;
    const [loaded = item.module] = [
      ...(await codebase.submodule(file, item)),
      ...(await codebase.resolve(file, item.module)),
    ];
    bindings.push(`${item.local} ${item.imported} ${defined ?? loaded}`);
  }
  return JSON.stringify([bindings.sort(), await withSyntaxTree(file.path, file.text, tokensOf)]);
}

/** Whether a copy's sources are the package's own, apart from layout, comments and the order and spelling of imports. */
export async function sameProgram({ root, sources }: RealPackage, copy: string): Promise<boolean> {
  const open = (folder: string): Codebase =>
    new Codebase({ root: folder, overlay: new Map() }, new AbortController().signal);
  const [original, mended] = [open(root), open(copy)];
  for (const source of sources)
    if ((await meaningOf(original, source)) !== (await meaningOf(mended, source))) return false;
  return true;
}
