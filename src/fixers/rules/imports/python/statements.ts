import type { SourceFile } from '../../../../context/code/codebase';
import { childrenOf, descendantsOf, field, spanOf } from '../../../../languages/nodes';
import { withSyntaxTree, type SyntaxNode } from '../../../../languages/syntax';
import { lineStart, perFile, rangeOf, type Range } from '../answers';
import { boundUses, chainAfter } from '../uses';

/** One item of an import statement. Its range includes the alias. */
export interface ImportedName extends Range {
  /** `*` for every name. */
  readonly name: string;
  readonly alias?: string;
  /** The name that it binds: `os` for `import os.path`. */
  readonly local: string;
}

export interface Statement extends Range {
  readonly line: number;
  readonly lastLine: number;
  readonly indent: string;
  /** Absent for a plain `import`. */
  readonly from?: Range & { readonly text: string };
  readonly names: readonly ImportedName[];
  /** When it runs: as the module loads, plainly or under a `try` or `if`; in a function; or only for a type checker. */
  readonly timing: 'load' | 'guarded' | 'call' | 'typing';
}

/** A file's import statements, in order. */
export const statementsOf = perFile(async (file): Promise<Statement[]> => {
  const read = (root: SyntaxNode): Statement[] =>
    descendantsOf(root, 'import_statement', 'import_from_statement').map((node) => readStatement(node, file.text));
  return (await withSyntaxTree(file.path, file.text, read)) ?? [];
});

function readStatement(node: SyntaxNode, text: string): Statement {
  const from = field(node, 'module_name');
  const names = childrenOf(node)
    .filter((item) => item.id !== from?.id && item.type !== 'line_continuation')
    .map((item) => {
      const name = (field(item, 'name') ?? item).text;
      const alias = field(item, 'alias')?.text;
      return { ...rangeOf(item), name, alias, local: alias ?? name.split('.')[0] ?? name };
    });
  const { start: line, end: lastLine } = spanOf(node);
  const indent = /^[ \t]*/.exec(text.slice(lineStart(text, node.startIndex), node.startIndex))?.[0] ?? '';
  const source = from && { ...rangeOf(from), text: from.text };
  return { ...rangeOf(node), line, lastLine, indent, from: source, names, timing: timingOf(node) };
}

function timingOf(node: SyntaxNode): Statement['timing'] {
  for (let above = node.parent; above; above = above.parent) {
    if (above.type === 'function_definition') return 'call';
    if (above.type === 'if_statement' && field(above, 'condition')?.text.endsWith('TYPE_CHECKING')) return 'typing';
  }
  return node.parent?.type === 'module' ? 'load' : 'guarded';
}

export async function statementAt(file: SourceFile, line: number): Promise<Statement | undefined> {
  return (await statementsOf(file)).find((statement) => statement.line <= line && line <= statement.lastLine);
}

/** `shop.cart` from `shop` and `cart`, and `.cart` from `.` and `cart`. */
export function joinModule(parent: string, name: string): string {
  return parent === '' || parent.endsWith('.') ? parent + name : `${parent}.${name}`;
}

/** The reverse of `joinModule`. */
export function splitModule(module: string): { parent: string; last: string } {
  const [, dots = '', rest = ''] = /^(\.*)(.*)$/.exec(module) ?? [];
  const parts = rest.split('.');
  return { parent: dots + parts.slice(0, -1).join('.'), last: parts.at(-1) ?? '' };
}

/** The names that the file takes from a module which `item` imports whole. */
export async function membersTaken(file: SourceFile, statement: Statement, item: ImportedName): Promise<string[]> {
  const inner = item.alias === undefined ? item.name.split('.').slice(1) : [];
  const chains = (await boundUses(file, statement, item.local)).map((use) => chainAfter(file, use));
  const members = chains.filter((chain) => inner.every((part, index) => chain[index] === part));
  return [...new Set(members.flatMap((chain) => chain[inner.length] ?? []))].filter((name) => !name.startsWith('__'));
}
