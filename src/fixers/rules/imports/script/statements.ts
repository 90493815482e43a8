import type { SourceFile } from '../../../../context/code/codebase';
import { requiredModule } from '../../../../languages/javascript';
import { childrenOf, descendantsOf, field, spanOf, unquote } from '../../../../languages/nodes';
import { withSyntaxTree, type SyntaxNode } from '../../../../languages/syntax';
import { perFile, rangeOf, type Range } from '../answers';
import { boundUses, membersAfter } from '../uses';

export interface Specifier {
  /** `default`, a name, or `*` for the whole module. */
  readonly imported: string;
  readonly local: string;
  readonly isType?: boolean;
}

export type Binding = Specifier & Range;

/** An `import`, an `export … from`, a `require()` or an `import()`. Its range is the statement's where it has one to itself. */
export interface ScriptImport extends Range {
  readonly kind: 'import' | 'export' | 'require' | 'dynamic';
  readonly line: number;
  readonly lastLine: number;
  /** The module's name, inside its quotes. */
  readonly source: Range & { readonly text: string };
  readonly bindings: readonly Binding[];
  /** The text that lists the bindings, where it can be written anew from them. */
  readonly clause?: Range;
  /** It is a whole statement at the top level. */
  readonly isTopLevel: boolean;
}

export function isScript({ path }: Pick<SourceFile, 'path'>): boolean {
  return /\.[cm]?[jt]sx?$/.test(path);
}

export function isTypeScript({ path }: Pick<SourceFile, 'path'>): boolean {
  return /\.[cm]?tsx?$/.test(path);
}

export const importsOf = perFile(async (file): Promise<ScriptImport[]> => {
  const read = (root: SyntaxNode): ScriptImport[] =>
    descendantsOf(root, 'import_statement', 'export_statement', 'call_expression').flatMap(
      (node) => (node.type === 'call_expression' ? readCall(node) : readStatement(node)) ?? [],
    );
  return (await withSyntaxTree(file.path, file.text, read)) ?? [];
});

function placeOf(
  node: SyntaxNode,
  source: SyntaxNode,
): Pick<ScriptImport, 'start' | 'end' | 'line' | 'lastLine' | 'source'> {
  const { start: line, end: lastLine } = spanOf(node);
  return {
    ...rangeOf(node),
    line,
    lastLine,
    source: { start: source.startIndex + 1, end: source.endIndex - 1, text: unquote(source) },
  };
}

function readStatement(node: SyntaxNode): ScriptImport | undefined {
  const source = field(node, 'source');
  if (!source) return undefined;
  const clause = childrenOf(node).find(({ type }) => type === 'import_clause' || type === 'export_clause');
  const bindings = childrenOf(clause)
    .flatMap((part) => (part.type === 'named_imports' ? childrenOf(part) : [part]))
    .map((part): Binding => {
      const name = field(part, 'name');
      if (part.type === 'identifier') return { ...rangeOf(part), imported: 'default', local: part.text };
      if (!name) return { ...rangeOf(part), imported: '*', local: childrenOf(part)[0]?.text ?? '' };
      return {
        ...rangeOf(part),
        imported: name.text,
        local: (field(part, 'alias') ?? name).text,
        isType: name.startIndex > part.startIndex,
      };
    });
  const kind = node.type === 'import_statement' ? 'import' : 'export';
  return { ...placeOf(node, source), kind, bindings, clause: clause && rangeOf(clause), isTopLevel: true };
}

function readCall(call: SyntaxNode): ScriptImport | undefined {
  const [source] = requiredModule(call) === undefined ? [] : childrenOf(field(call, 'arguments'));
  if (!source) return undefined;
  const kind = field(call, 'function')?.type === 'import' ? 'dynamic' : 'require';
  const holder = kind === 'require' ? call.parent : undefined;
  const declarator = holder?.type === 'variable_declarator' ? holder : undefined;
  const statement = declarator?.parent?.namedChildCount === 1 ? declarator.parent : holder;
  const isWhole = /^(?:(?:lexical|variable)_declaration|expression_statement)$/.test(statement?.type ?? '');
  const target = field(declarator, 'name');
  const { bindings, clause } = readTarget(target);
  return {
    ...placeOf(isWhole && statement ? statement : call, source),
    kind,
    bindings,
    clause,
    isTopLevel: isWhole && statement?.parent?.type === 'program' && (clause !== undefined || !target),
  };
}

/** The name or pattern to which a `require` is assigned. */
function readTarget(target: SyntaxNode | undefined): Pick<ScriptImport, 'bindings' | 'clause'> {
  const parts = target?.type === 'object_pattern' ? childrenOf(target) : target?.type === 'identifier' ? [target] : [];
  const bindings = parts.flatMap((part): Binding[] => {
    const local = field(part, 'value') ?? part;
    const imported = part === target ? '*' : (field(part, 'key') ?? part).text;
    return /identifier/.test(local.type) ? [{ ...rangeOf(part), imported, local: local.text }] : [];
  });
  const isPlain = target !== undefined && bindings.length > 0 && bindings.length === parts.length;
  return { bindings, clause: isPlain ? rangeOf(target) : undefined };
}

/** The exports that a statement asks for, by name or as members of the whole module. */
export async function namesWanted(file: SourceFile, statement: ScriptImport): Promise<string[]> {
  const names: string[] = [];
  for (const { imported, local } of statement.bindings) {
    names.push(...(imported === '*' ? membersAfter(file, await boundUses(file, statement, local)) : [imported]));
  }
  return names;
}
