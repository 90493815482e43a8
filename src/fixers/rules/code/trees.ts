import type { Codebase, SourceFile } from '../../../context/code/codebase';
import { languageOf } from '../../../languages';
import { descendantsOf } from '../../../languages/nodes';
import { whyNotPatchable } from '../../../context/patchable';
import { remember } from '../../../system/remember';
import { withSyntaxTree, type SyntaxNode } from '../../../languages/syntax';
import { knownJavaScript } from '../known/javascript';
import type { KnownLanguage } from '../known/language';
import { knownPython } from '../known/python';
import { occurrencesIn } from '../scopes/occurrences';
import { scopeOf, type Occurrence } from '../scopes/scopes';

/** A parsed file of Python or of JavaScript. The rules read no other language. */
export interface Code {
  readonly file: SourceFile;
  readonly root: SyntaxNode;
  readonly language: KnownLanguage;
  readonly isPython: boolean;
  readonly occurrences: readonly Occurrence[];
}

const knownLanguages: Partial<Record<string, KnownLanguage>> = { python: knownPython, javascript: knownJavaScript };

/** Undefined for a file that the rules do not read. */
export const knownLanguageOf = (file: SourceFile): KnownLanguage | undefined =>
  knownLanguages[languageOf(file.path)?.name ?? ''];

const codeByTree = new WeakMap<object, Code>();

/** Syntax trees that stay alive until `close`, so that a rule can follow nodes from file to file. */
export class Trees {
  private readonly parsed = new Map<string, Promise<Code | undefined>>();
  private readonly searches = new Map<string, Promise<Code[]>>();
  private readonly releases: (() => void)[] = [];

  constructor(readonly codebase: Codebase) {}

  of(file: SourceFile): Promise<Code | undefined> {
    return remember(this.parsed, file.path, () => this.parse(file));
  }

  /** Those of the files that the rules read. */
  async ofAll(files: readonly SourceFile[]): Promise<Code[]> {
    return (await Promise.all(files.map((file) => this.of(file)))).filter((code) => code !== undefined);
  }

  /** The files in the language of the path `near` that hold `name` as a word, and that a patch may change. */
  async patchableWith(name: string, near: string): Promise<Code[]> {
    const all = await this.codebase.mentioning(name, near);
    const refusals = await Promise.all(all.map(({ path }) => whyNotPatchable(this.codebase.project, path)));
    return this.ofAll(all.filter((_, index) => refusals[index] === undefined));
  }

  /** The project's files in the language of `near` that hold `name` as a word: `near` first, and no build output. */
  async mentioning(near: Code, name: string): Promise<Code[]> {
    const key = `${near.language.title} ${name}`;
    return [
      ...new Set([near, ...(await remember(this.searches, key, () => this.patchableWith(name, near.file.path)))]),
    ];
  }

  close(): void {
    for (const release of this.releases.splice(0)) release();
    this.parsed.clear();
    this.searches.clear();
  }

  private parse(file: SourceFile): Promise<Code | undefined> {
    const language = knownLanguageOf(file);
    if (!language) return Promise.resolve(undefined);
    return new Promise((resolve, reject) => {
      withSyntaxTree(file.path, file.text, (root, grammar) => {
        let occurrences: Occurrence[] | undefined;
        const code: Code = {
          file,
          root,
          language,
          isPython: language === knownPython,
          get occurrences() {
            return (occurrences ??= occurrencesIn(root, grammar));
          },
        };
        codeByTree.set(root.tree, code);
        resolve(code);
        return new Promise<void>((release) => this.releases.push(release));
      }).then(() => resolve(undefined), reject);
    });
  }
}

/** The file of a node that came from `Trees`. */
export function codeOf(node: SyntaxNode): Code {
  const code = codeByTree.get(node.tree);
  if (!code) throw new Error('The node is not from an open tree.');
  return code;
}

export function nodeAt(code: Code, { start, end }: Pick<Occurrence, 'start' | 'end'>): SyntaxNode {
  return code.root.descendantForIndex(start, end) ?? code.root;
}

export function occurrenceOf(node: SyntaxNode): Occurrence | undefined {
  const { startIndex } = node;
  return codeOf(node).occurrences.find(({ start }) => start === startIndex);
}

/** Every appearance of the variable that `name` means in `scope`. */
export function sameVariable(code: Code, { name, scope }: Pick<Occurrence, 'name' | 'scope'>): Occurrence[] {
  const home = scopeOf(name, scope);
  return code.occurrences.filter((other) => other.name === name && scopeOf(name, other.scope) === home);
}

/** Every appearance, in its file, of a variable or of an attribute such as `this.pending`. */
export function mentionsOf(node: SyntaxNode): SyntaxNode[] {
  const code = codeOf(node);
  const variable = node.type.includes('identifier') ? occurrenceOf(node) : undefined;
  if (!variable) return descendantsOf(code.root, node.type).filter(({ text }) => text === node.text);
  return sameVariable(code, variable).map((use) => nodeAt(code, use));
}

/** Equal for the same node, and different across files. */
export function identityOf(node: SyntaxNode): string {
  return `${codeOf(node).file.path}:${node.startIndex}:${node.endIndex}:${node.type}`;
}
