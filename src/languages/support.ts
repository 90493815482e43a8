import type { Project } from '../system/project';
import type { Import, ImportStatement } from './imports';
import type { Language } from './names';
import type { Grammar, SyntaxNode } from './syntax';

export type NodeKind =
  | 'function'
  | 'lambda' // a function too slight to be a definition of the outline
  | 'signature' // a function that is declared with no body
  | 'class'
  | 'type' // holds members as a class does, such as an interface or a struct
  | 'decorator' // describes the definition that follows it as its sibling
  | 'variable' // defines a name that the outline lists
  | 'call'
  | 'loop'
  | 'while' // a loop that goes by a condition alone, or by none
  | 'loopClause' // the `for` part of a comprehension, or of a loop in Go
  | 'comprehension'
  | 'conditional' // `a ? b : c`
  | 'catch'
  | 'raise'
  | 'await'
  | 'yield'
  | 'block' // holds statements or members
  | 'return'
  | 'jump' // `break` and `continue`
  | 'name'
  | 'member' // `a.b`
  | 'subscript' // `a[b]`
  | 'string' // one quoted literal
  | 'interpolation' // an expression inside one
  | 'number'
  | 'spread'
  | 'sequence'
  | 'mapping'
  | 'assignment'
  | 'declaration' // holds assignments, as `const` does
  | 'import';

export interface InstalledPackage {
  readonly name: string;
  readonly version: string | undefined;
  /** Absolute: its folder, or its one file. */
  readonly home: string;
}

/** The project file that imports a package, and the program that ran it. */
export type Importer = { readonly root: string; readonly file: string; readonly interpreter: string | undefined };

/** How the libraries of a language are found on disk. */
export interface PackageLookup {
  /** The package that an import of `module` loads. */
  readonly nameOf: (module: string) => string;
  readonly find: (name: string, from: Importer) => Promise<InstalledPackage | undefined>;
  /** The names of the files that declare a package's functions, the best kind first. */
  readonly sources: readonly RegExp[];
  /** Matches the text of a file that may declare `name`. */
  readonly declares: (name: string) => RegExp;
  /** The names of its lock files, then those of its manifests. */
  readonly versionFiles: readonly RegExp[];
  /** The version that one of those files gives a package, or the lower bound of its range. */
  readonly pinnedVersion: (file: string, text: string, name: string) => Promise<string | undefined>;
}

/** What Tracefix knows of one language. */
export interface LanguageSupport {
  readonly name: Language;
  readonly grammars: readonly Grammar[];
  /** The grammar's node types of each kind, separated by spaces. */
  readonly nodes: Readonly<Partial<Record<NodeKind, string>>>;
  /** Parents that belong to a definition's text: decorators, `export`, `const`. */
  readonly wrappers: readonly string[];
  /** Files of one folder see each other's names with no import. */
  readonly sharesFolder: boolean;
  /** A method reaches its own class's members with no `self` or `this`. */
  readonly hasBareMembers?: boolean;
  /** The names that a function, class or variable node defines. */
  namesOf(node: SyntaxNode): string[];
  /** The expressions that name a class's bases, without their type arguments. */
  basesOf(node: SyntaxNode): SyntaxNode[];
  /** A language reads its imports with one of these two. The rules can edit only statements. */
  readonly importsOf?: (root: SyntaxNode) => Import[];
  readonly importStatementsOf?: (root: SyntaxNode) => ImportStatement[];
  /** The project files that an import of `module` in `file` loads. Empty for a library. */
  resolve(project: Project, file: string, module: string): Promise<string[]>;
  /** The module that an imported name would be, where it can be one, as in `from shop import cart`. */
  readonly submodule?: (module: string, name: string) => string;
  /** A pattern for the text of a top-level definition of `word`, which spares parsing the files that only use it. */
  readonly definitionPattern?: (word: string) => string;
  readonly packages?: PackageLookup;
  /** What a folder is, by its manifests. `read` gives the text of one of its files. */
  readonly folderKind: (read: (name: string) => string | undefined) => 'workspace' | 'project' | undefined;
}

/** The source of a pattern for a line that assigns to `word`, alone or among other names. */
export const assignmentPattern = (word: string): string =>
  String.raw`^[ \t]*(?:[\w, ]{0,200},\s*)?${word}[\w, ]{0,200}(?::.{0,200})?=(?!=)`;
