import type { SourceFile } from '../../src/context/code/codebase';
import { childrenOf, descendantsOf, field } from '../../src/languages/nodes';
import type { SyntaxNode } from '../../src/languages/syntax';

/** A number from 0 up to, and not including, 1. */
export type Random = () => number;

/** One way to spoil a file: new text for a range of it, or a new file beside the package. */
export interface Slip {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  readonly newFile?: string;
}

type Seeder = (root: SyntaxNode, file: SourceFile, random: Random) => Slip[];

export function seededRandom(seed: number): Random {
  let state = seed;
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}

export function pick<Item>(items: readonly Item[], random: Random): Item | undefined {
  return items[Math.floor(random() * items.length)];
}

/** Swaps, drops or doubles a letter after the first. */
function mistype(word: string, random: Random): string {
  const at = 1 + Math.floor(random() * (word.length - 2));
  const [head, letter, next, tail] = [word.slice(0, at), word.charAt(at), word.charAt(at + 1), word.slice(at + 2)];
  return head + pick([next + letter, next, letter + letter + next], random) + tail;
}

const recase = (word: string): string =>
  word.includes('_')
    ? word.replace(/(?<=[a-z])_([a-z])/g, (_, next: string) => next.toUpperCase())
    : word.replace(/(?<=[a-z])[A-Z]/g, (next) => `_${next.toLowerCase()}`);
const reorder = (word: string): string => word.replace(/^([a-z]+)_([a-z]+)$/, '$2_$1');
const habits = new Map(
  Object.entries({
    append: 'push',
    push: 'append',
    upper: 'toUpperCase',
    lower: 'toLowerCase',
    strip: 'trim',
    startswith: 'startsWith',
    indexOf: 'index',
  }),
);

function rewrite(nodes: readonly (SyntaxNode | undefined)[], change: (text: string) => string): Slip[] {
  return nodes.flatMap((node) => {
    const text = node && change(node.text);
    return node && text !== undefined && text !== node.text ? { start: node.startIndex, end: node.endIndex, text } : [];
  });
}

const misspell = (nodes: readonly (SyntaxNode | undefined)[], random: Random): Slip[] =>
  rewrite(nodes, (text) => (/^[A-Za-z]\w{4,}$/.test(text) ? mistype(text, random) : text));
const calls = (root: SyntaxNode): SyntaxNode[] => descendantsOf(root, 'call', 'call_expression');
const variables = (root: SyntaxNode): SyntaxNode[] =>
  calls(root)
    .flatMap((call) => [field(call, 'function') ?? call, ...childrenOf(field(call, 'arguments'))])
    .filter(({ type }) => type === 'identifier');
const members = (root: SyntaxNode): (SyntaxNode | undefined)[] =>
  descendantsOf(root, 'attribute', 'member_expression')
    .filter((node) => field(node.parent, 'left')?.id !== node.id)
    .map((node) => field(node, 'attribute') ?? field(node, 'property'));
const keys = (root: SyntaxNode): SyntaxNode[] =>
  descendantsOf(root, 'subscript')
    .filter((node) => field(node.parent, 'left')?.id !== node.id)
    .flatMap((node) => childrenOf(field(node, 'subscript')).filter(({ type }) => type === 'string_content'));
const fromImports = (root: SyntaxNode): SyntaxNode[] => descendantsOf(root, 'import_from_statement');
const modules = (root: SyntaxNode): (SyntaxNode | undefined)[] =>
  fromImports(root).map((node) => field(node, 'module_name'));
const packageOf = (file: SourceFile): string => file.path.split('/')[0] ?? '';
const lastToken = (nodes: readonly SyntaxNode[], type: string): (SyntaxNode | undefined)[] =>
  nodes.map((node) => node.children.findLast((child) => child?.type === type) ?? undefined);

/** Every place in a file where each kind of slip could be made. None of this knows what the rules can mend. */
export const seeders: Readonly<Record<string, Seeder>> = {
  'misspelt name': (root, _, random) => misspell(variables(root), random),
  'name in another case style': (root) => rewrite(variables(root), recase),
  'name in another word order': (root) => rewrite(variables(root), reorder),
  'missing import': (root) =>
    rewrite(
      childrenOf(root).filter(({ type, text }) => /^import_/.test(type) && !/[,*]/.test(text)),
      () => '',
    ),
  'missing self. or this.': (root) =>
    rewrite(
      descendantsOf(root, 'attribute', 'member_expression').filter(
        (node) => field(node.parent, 'left')?.id !== node.id,
      ),
      (text) => text.replace(/^(?:self|this)\.(\w+)$/, '$1'),
    ),
  'missing global or nonlocal': (root) =>
    rewrite(descendantsOf(root, 'global_statement', 'nonlocal_statement'), () => ''),
  'assignment to a constant': (root, { text }) =>
    rewrite(
      lastToken(
        descendantsOf(root, 'variable_declaration').filter((node) =>
          new RegExp(`(?<!var )\\b${/^var (\w+) =/.exec(node.text)?.[1]} \\+?= `).test(text),
        ),
        'var',
      ),
      () => 'const',
    ),
  'misspelt module': (root, _, random) =>
    rewrite(modules(root), (text) => text.replace(/\w{5,}$/, (last) => mistype(last, random))),
  'missing package segment': (root) => rewrite(modules(root), (text) => text.replace(/^(\w+)\.\w+(\.\w+)$/, '$1$2')),
  'relative against absolute': (root, file) =>
    rewrite(modules(root), (text) => text.replace(new RegExp(`^(?:${packageOf(file)})?\\.(?=\\w)`), '')),
  'letter case of a module': (root) =>
    rewrite(modules(root), (text) => text.replace(/(?<=\.)[a-z](?=\w*$)/, (first) => first.toUpperCase())),
  'misspelt imported name': (root, _, random) =>
    misspell(
      fromImports(root).flatMap((node) => childrenOf(node).slice(1)),
      random,
    ),
  'name from the wrong module': (root, file) =>
    rewrite(fromImports(root), (text) =>
      text.replace(new RegExp(`^from (${packageOf(file)}|)\\.[\\w.]+ (import \\w+)$`), 'from $1.utils $2'),
    ),
  'shadowed standard module': (root) =>
    descendantsOf(root, 'import_statement')
      .flatMap(({ text }) => /^import (\w+)$/.exec(text)?.[1] ?? [])
      .map((name) => ({ start: 0, end: 0, text: '', newFile: `${name}.py` })),
  // The package's own `__init__.py` loads this file before it has defined anything.
  'circular import': (root, file, random) => {
    const name = pick(file.path.startsWith('toolz/') ? ['curry', 'groupby', 'merge'] : ['parse', 'split'], random);
    const at = childrenOf(root).find(({ type }) => /^import_/.test(type))?.startIndex;
    const isFree = at !== undefined && !file.text.includes(`${name}`) && file.path.endsWith('.py');
    return isFree ? [{ start: at, end: at, text: `from ${packageOf(file)} import ${name}\n` }] : [];
  },
  'misspelt attribute': (root, _, random) => misspell(members(root), random),
  "another language's habit": (root) => rewrite(members(root), (text) => habits.get(text) ?? text),
  'misspelt keyword argument': (root, _, random) =>
    misspell(
      descendantsOf(root, 'keyword_argument').map((node) => field(node, 'name')),
      random,
    ),
  'missing self parameter': (root) =>
    rewrite(descendantsOf(root, 'parameters'), (text) => text.replace(/^\(self(?:, )?/, '(')),
  'missing await or new': (root) =>
    rewrite(descendantsOf(root, 'await', 'await_expression', 'new_expression'), (text) =>
      text.replace(/^(?:await|new) /, ''),
    ),
  'text joined to a number': (root) =>
    rewrite(
      calls(root).filter(({ parent }) => parent?.type === 'binary_operator'),
      (text) => text.replace(/^str\((.+)\)$/, '$1'),
    ),
  'misspelt key': (root, _, random) => misspell(keys(root), random),
  'key in another case style': (root) => rewrite(keys(root), recase),
  'missing colon': (root) =>
    rewrite(lastToken(descendantsOf(root, 'if_statement', 'for_statement', 'function_definition'), ':'), () => ''),
  'missing bracket': (root) => rewrite(lastToken(descendantsOf(root, 'argument_list', 'arguments'), ')'), () => ''),
  'missing comma': (root) =>
    rewrite(lastToken(descendantsOf(root, 'argument_list', 'arguments', 'dictionary', 'object'), ','), () => ''),
  '= for ==': (root) => rewrite(lastToken(descendantsOf(root, 'comparison_operator'), '=='), () => '='),
};
