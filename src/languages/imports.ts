import type { Range, Span } from './nodes';

/** One name that an import statement brings in. */
export interface Import extends Span {
  readonly module: string;
  /** The name in the module. Absent when the module itself is bound, or all its names. */
  readonly imported?: string;
  /** The name in this file. `*` takes every name, and absent takes none. */
  readonly local?: string;
}

/** A name as its statement lists it. Its range includes the alias. */
export interface ImportedName extends Range {
  /** The name in the module. `*` is the module itself, and after Python's `from` all its names. */
  readonly imported: string;
  /** The name in this file: `os` for Python's `import os.path`. */
  readonly local: string;
  readonly alias?: string;
  readonly isType?: boolean;
}

/**
 * How a file loads one module, with the offsets that a fix needs. Python's `import a, b` gives two with one range.
 * A call that is only part of a statement has its own range.
 */
export interface ImportStatement extends Range {
  /** The first two are Python's, and `module` is its plain `import`. */
  readonly kind: 'from' | 'module' | 'import' | 'export' | 'require' | 'dynamic';
  readonly lines: Span;
  /** The module's name, without quotes. */
  readonly source: Range & { readonly text: string };
  readonly names: readonly ImportedName[];
  /** What it brings in by forms that no fix rewrites, as `require('a').b` does. */
  readonly otherNames?: readonly Pick<Import, 'imported' | 'local'>[];
  /** In a script, the text that lists the names, where it can be written anew from them. */
  readonly clause?: Range;
  /** It is a whole statement at the top level. */
  readonly isTopLevel: boolean;
  /** Only a type checker reads it. */
  readonly isForTypes?: boolean;
}

export function importsIn({ kind, lines, source, names, otherNames = [] }: ImportStatement): Import[] {
  const listed = names.map(({ imported, local, alias }) => ({
    imported: imported === '*' ? undefined : imported,
    local: kind === 'module' ? (alias ?? source.text) : local,
  }));
  const all = [...listed, ...otherNames];
  return (all.length > 0 ? all : [{}]).map((name) => ({ ...lines, module: source.text, ...name }));
}
