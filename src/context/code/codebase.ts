import path from 'node:path';
import { listFiles } from '../../files/listing';
import { readProjectFile } from '../../files/read';
import { languageOf } from '../../languages';
import type { Import } from '../../languages/imports';
import type { Project } from '../../system/project';
import { remember } from '../../system/remember';
import { linesOf, wordPattern } from '../../system/text';
import { readOutline, type Definition, type Outline } from './outline';
import { isSourceFile, TextSearch } from './search';

export interface SourceFile extends Outline {
  readonly path: string;
  readonly text: string;
  readonly lines: readonly string[];
}

export interface Found {
  readonly file: SourceFile;
  readonly definition: Definition;
}

const longestReexportChain = 4;
const mostFilesSearched = 40;
const mostFilesParsed = 60;
const mostOutlinesKept = 1_000;
const outlines = new Map<string, Promise<Outline>>();

/** A project's code, each file read and parsed once, with look-ups that follow its imports. */
export class Codebase {
  private readonly files = new Map<string, Promise<SourceFile | undefined>>();
  private readonly modules = new Map<string, Promise<string[]>>();
  private readonly definitions = new Map<string, Promise<Found | undefined>>();
  readonly texts: TextSearch;

  constructor(
    readonly project: Project,
    readonly signal: AbortSignal,
  ) {
    this.texts = new TextSearch(project, signal);
  }

  open(file: string): Promise<SourceFile | undefined> {
    this.signal.throwIfAborted();
    return remember(this.files, file, async () => {
      const text = await readProjectFile(this.project, file);
      if (text === undefined) return undefined;
      return { path: file, text, lines: linesOf(text), ...(await outlineOf(file, text)) };
    });
  }

  /**
   * The files in the language of the path `near` that hold `word`, nearest first. Only these are parsed, and at most
   * 60 of them, so narrow a common word with a `pattern` that the text must match.
   */
  async mentioning(word: string, near: string, pattern: RegExp = wordPattern(word)): Promise<SourceFile[]> {
    const language = languageOf(near);
    const files: SourceFile[] = [];
    const accepts = (other: string): boolean => languageOf(other) === language && isSourceFile(other);
    for await (const { path, text } of this.texts.find(word, near, accepts)) {
      const file = text.search(pattern) >= 0 && (await this.open(path));
      if (file && files.push(file) === mostFilesParsed) break;
    }
    return files;
  }

  /** The top-level definitions of `name` in the language of the path `near`, nearest first. */
  async defining(name: string, near: string): Promise<Found[]> {
    const source = languageOf(near)?.definitionPattern?.(wordPattern(name).source);
    const pattern = source === undefined ? undefined : new RegExp(source, 'mu');
    return (await this.mentioning(name, near, pattern)).flatMap((file) =>
      file.definitions
        .filter(({ names, parent }) => !parent && names.includes(name))
        .map((definition) => ({ file, definition })),
    );
  }

  /** The project paths that `module`, imported in `file`, stands for. */
  resolve(file: SourceFile, module: string): Promise<string[]> {
    const find = async (): Promise<string[]> =>
      (await languageOf(file.path)?.resolve(this.project, file.path, module)) ?? [];
    return remember(this.modules, `${file.path}\0${module}`, find);
  }

  /** The first project file that `module`, imported in `file`, stands for. */
  async load(file: SourceFile, module: string): Promise<SourceFile | undefined> {
    const [found] = await this.resolve(file, module);
    return found === undefined ? undefined : this.open(found);
  }

  /** The top-level definition that a name such as `total` or `cart.total` has in `file`, wherever it is written. */
  find(file: SourceFile, name: string, depth = 0): Promise<Found | undefined> {
    return remember(this.definitions, `${file.path}\0${name}\0${depth}`, () => this.lookUp(file, name, depth));
  }

  private async lookUp(file: SourceFile, name: string, depth: number): Promise<Found | undefined> {
    const [head = '', member] = name.split('.');
    const imports = file.imports.filter(({ local }) => local === name || name.startsWith(`${local}.`));
    for (const item of depth < longestReexportChain ? imports : []) {
      const found = await this.follow(file, item, name.slice((item.local ?? '').length + 1), depth + 1);
      if (found) return found;
    }
    const own = file.definitions.filter(({ names, parent }) => !parent && names.includes(head));
    const definition = own.find(({ kind }) => kind !== 'variable') ?? own[0];
    if (definition && imports.length === 0) return { file, definition };
    if (imports.length > 0 || depth >= longestReexportChain) return undefined;
    // Names seen through a shared folder are not passed on, and neither are a Java package's.
    const seesFolder = languageOf(file.path)?.sharesFolder ?? false;
    if (seesFolder && depth > 0) return undefined;
    const starred = await Promise.all(
      file.imports.filter(({ local }) => local === '*').map(({ module }) => this.resolve(file, module)),
    );
    const paths = [...starred.flat(), ...(await this.folderMates(file))].filter((other) => other !== file.path);
    return this.findIn(paths, member === undefined ? head : name, depth + 1);
  }

  /** The files whose names `file` can use: what it imports, what those pass on, and its folder where that counts. */
  async neighbours(file: SourceFile): Promise<SourceFile[]> {
    const paths = new Set<string>();
    for (const item of file.imports) for (const home of await this.homesOf(file, item)) paths.add(home);
    for (const other of await this.folderMates(file)) paths.add(other);
    const opened = await Promise.all([...paths].slice(0, mostFilesSearched).map((other) => this.open(other)));
    return opened.filter((other) => other !== undefined);
  }

  /** The files that an import leads to: the one that defines its name, then those that it loads. */
  async homesOf(file: SourceFile, item: Import): Promise<string[]> {
    const defined = item.local && item.local !== '*' ? await this.find(file, item.local) : undefined;
    const loaded = [...(await this.submodule(file, item)), ...(await this.resolve(file, item.module))];
    return defined ? [defined.file.path, ...loaded] : loaded;
  }

  /** When `file` is a notebook's cell, the rest of its cells. */
  async otherCells(file: SourceFile): Promise<SourceFile[]> {
    const paths = notebookCells(this.project, notebookOf(file.path) ?? '').filter((cell) => cell !== file.path);
    return (await Promise.all(paths.map((cell) => this.open(cell)))).filter((cell) => cell !== undefined);
  }

  /** The files of an imported name that is itself a module, as in `from shop import cart`. */
  async submodule(file: SourceFile, { module, imported }: Import): Promise<string[]> {
    const inner = imported === undefined ? undefined : languageOf(file.path)?.submodule?.(module, imported);
    return inner === undefined ? [] : this.resolve(file, inner);
  }

  private async follow(file: SourceFile, item: Import, rest: string, depth: number): Promise<Found | undefined> {
    const paths = await this.resolve(file, item.module);
    if (item.imported !== undefined && item.imported !== 'default') {
      const direct = await this.findIn(paths, rest === '' ? item.imported : `${item.imported}.${rest}`, depth);
      return direct ?? (rest === '' ? undefined : this.findIn(await this.submodule(file, item), rest, depth));
    }
    // A default export usually has the name that its importers give it.
    for (const name of [rest, item.local ?? '', 'default']) {
      const found = name === '' ? undefined : await this.findIn(paths, name, depth);
      if (found) return found;
    }
    return undefined;
  }

  private async findIn(paths: readonly string[], name: string, depth: number): Promise<Found | undefined> {
    const likeliest = [...paths.filter((other) => path.posix.parse(other).name === name.split('.')[0]), ...paths];
    for (const other of likeliest.slice(0, mostFilesSearched)) {
      const file = await this.open(other);
      const found = file && (await this.find(file, name, depth));
      if (found) return found;
    }
    return undefined;
  }

  private folderMates(file: SourceFile): Promise<string[]> {
    const { dir, ext } = path.posix.parse(file.path);
    const notebook = notebookOf(file.path);
    return remember(this.modules, file.path, async () => {
      if (notebook !== undefined) return notebookCells(this.project, notebook);
      if (!languageOf(file.path)?.sharesFolder) return [];
      const { files } = await listFiles(this.project);
      return files.filter((other) => other.endsWith(ext) && path.posix.parse(other).dir === dir);
    });
  }
}

/** The notebook whose cell a path such as `analysis.ipynb.cell-3.py` stands for. */
export function notebookOf(file: string): string | undefined {
  return /^(.+\.ipynb)\.cell-\d+\.\w+$/.exec(file)?.[1];
}

/** In the notebook's order. */
export function notebookCells(project: Project, notebook: string): string[] {
  const cells = [...project.overlay.keys()].filter((file) => notebookOf(file) === notebook);
  return cells.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
}

/** Kept by content, so that a text is parsed once for all the look-ups and attempts of a process. */
function outlineOf(file: string, text: string): Promise<Outline> {
  const key = `${path.posix.extname(file)} ${text}`;
  const outline = outlines.get(key) ?? readOutline(file, text);
  // A map keeps its order, so the first key is the one unused for longest.
  outlines.delete(key);
  outlines.set(key, outline);
  if (outlines.size > mostOutlinesKept) outlines.delete(outlines.keys().next().value ?? key);
  outline.catch(() => outlines.delete(key));
  return outline;
}
