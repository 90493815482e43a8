import { languageOf, typesIn } from '../../languages';
import { importsIn, type Import, type ImportStatement } from '../../languages/imports';
import { childrenOf, spanOf, type Span } from '../../languages/nodes';
import type { LanguageSupport } from '../../languages/support';
import { withSyntaxTree, type SyntaxNode } from '../../languages/syntax';

export interface Definition extends Span {
  readonly kind: 'function' | 'class' | 'variable';
  /** Empty for an anonymous function. */
  readonly names: readonly string[];
  readonly bases: readonly string[];
  /** The function or class that holds it. */
  readonly parent?: Definition;
}

/** A file's structure as plain data, which outlives its syntax tree. */
export interface Outline {
  /** In order of their start, so a holder comes before what it holds. */
  readonly definitions: readonly Definition[];
  readonly imports: readonly Import[];
  readonly importStatements: readonly ImportStatement[];
  readonly topLevelStatements: readonly Span[];
}

/** Empty for a file with no grammar. */
export async function readOutline(file: string, text: string): Promise<Outline> {
  const language = languageOf(file);
  const outline =
    language &&
    (await withSyntaxTree(file, text, (root) => {
      const importStatements = language.importStatementsOf?.(root) ?? [];
      return {
        definitions: readDefinitions(root, language),
        imports: language.importsOf?.(root) ?? importStatements.flatMap(importsIn),
        importStatements,
        topLevelStatements: childrenOf(root).map(spanOf),
      };
    }));
  return outline ?? { definitions: [], imports: [], importStatements: [], topLevelStatements: [] };
}

function readDefinitions(root: SyntaxNode, language: LanguageSupport): Definition[] {
  const [functions, classes] = [typesIn(language, 'function'), typesIn(language, 'class', 'type')];
  const definitions: Definition[] = [];
  const holders: { definition: Definition; endIndex: number }[] = [];
  for (const node of root.descendantsOfType([...functions, ...classes, ...typesIn(language, 'variable')])) {
    if (!node?.isNamed) continue;
    while ((holders.at(-1)?.endIndex ?? Infinity) <= node.startIndex) holders.pop();
    const kind = functions.includes(node.type) ? 'function' : classes.includes(node.type) ? 'class' : 'variable';
    const parent = holders.at(-1)?.definition;
    // A local variable is shown with its function.
    if (kind === 'variable' && parent?.kind === 'function') continue;
    const bases = kind === 'class' ? language.basesOf(node).map(({ text }) => text) : [];
    const definition = { ...wrappedSpan(node, language), kind, names: language.namesOf(node), bases, parent } as const;
    definitions.push(definition);
    if (kind !== 'variable') holders.push({ definition, endIndex: node.endIndex });
  }
  return definitions;
}

function wrappedSpan(node: SyntaxNode, language: LanguageSupport): Span {
  let outer = node;
  while (outer.parent && language.wrappers.includes(outer.parent.type)) outer = outer.parent;
  let first = outer;
  const decorators = typesIn(language, 'decorator');
  while (first.previousNamedSibling && decorators.includes(first.previousNamedSibling.type)) {
    first = first.previousNamedSibling;
  }
  return { start: spanOf(first).start, end: spanOf(outer).end };
}
