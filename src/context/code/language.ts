import type { Project } from '../../system/project';
import type { SyntaxNode } from '../../system/syntax';
import type { Span } from './nodes';

/** One name that an import statement brings in. */
export interface Import extends Span {
  readonly module: string;
  /** The name in the module. Absent when the module itself is bound, or all its names. */
  readonly imported?: string;
  /** The name in this file. `*` takes every name, and absent takes none. */
  readonly local?: string;
}

/** What the outline needs to know of one grammar. */
export interface LanguageSupport {
  readonly functions: readonly string[];
  readonly classes: readonly string[];
  readonly variables: readonly string[];
  /** Parents that belong to a definition's text: decorators, `export`, `const`. */
  readonly wrappers: readonly string[];
  /** Files of one folder see each other's names with no import. */
  readonly sharesFolder: boolean;
  /** The names that a function, class or variable node defines. */
  namesOf(node: SyntaxNode): string[];
  /** The names of a class's bases, as written. */
  basesOf(node: SyntaxNode): string[];
  importsOf(root: SyntaxNode): Import[];
  /** The project files that an import of `module` in `file` loads. Empty for a library. */
  resolve(project: Project, file: string, module: string): Promise<string[]>;
}
