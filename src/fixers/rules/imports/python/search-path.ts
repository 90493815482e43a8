import path from 'node:path';
import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { listFiles } from '../../../../files/listing';
import { foldersAbove, sharedFolders } from '../../../../files/read';
import { isBelow } from '../../../../system/project';
import { isStandardModule, standardModules } from '../../known/python';
import type { PlacedFrame, ProjectInput } from '../../rule';
import { pathOfModule, rootOf, stemOf } from './module-names';

const identifiers = /^[\p{L}_][\p{L}\p{N}_]*(?:\/[\p{L}_][\p{L}\p{N}_]*)*$/u;

export async function pythonFiles({ project }: Codebase): Promise<string[]> {
  return (await listFiles(project)).files.filter((file) => file.endsWith('.py'));
}

/** The folders from which the frames' files imported by an absolute name, and whether any used a relative one. */
async function importsThatRan(
  codebase: Codebase,
  placed: readonly PlacedFrame[],
): Promise<{ proven: Set<string>; usesRelative: boolean }> {
  const proven = new Set<string>();
  let usesRelative = false;
  for (const [index, { file, line, function: name }] of placed.entries()) {
    const ranUpTo = name !== '<module>' ? Infinity : index === 0 ? line - 1 : line;
    for (const { source, isTopLevel, lines } of file.importStatements) {
      const module = source.text;
      if (!isTopLevel || lines.start > ranUpTo || isStandardModule(module)) continue;
      const [target] = module.startsWith('.') ? [] : await codebase.resolve(file, module);
      if (target) proven.add(rootOf(target, module));
      usesRelative ||= module.startsWith('.');
    }
  }
  return { proven, usesRelative };
}

/** Where the failing run looked for modules, as far as its traceback shows, and so how to name a file in an import. */
export class SearchPath {
  private constructor(
    private readonly codebase: Codebase,
    /** The file that Python was started on, unless that was a module or a test runner. */
    readonly script: SourceFile | undefined,
    /** Folders from which an absolute import was seen to work. */
    readonly proven: readonly string[],
    /** Those, then the ones that such a run usually has. */
    readonly roots: readonly string[],
    private readonly prefersRelative: boolean,
    private readonly files: ReadonlySet<string>,
  ) {}

  static async of({ failure, codebase, frames }: ProjectInput): Promise<SearchPath> {
    const placed = await frames();
    const files = new Set(await pythonFiles(codebase));
    const { proven, usesRelative } = await importsThatRan(codebase, placed);
    const outer = placed.at(-1)?.file;
    const [first] = failure.frames;
    const isTest = failure.test !== undefined || /^E {3}/m.test(failure.text);
    const script = first?.function === '<module>' && !first.library && !isTest ? outer : undefined;
    const [folder = '.', ...higher] = foldersAbove(outer?.path ?? '');
    const top = [folder, ...higher].find((other) => !files.has(`${other}/__init__.py`)) ?? '.';
    const usual = script ? [folder] : top === folder && !isTest ? ['.', folder] : [top, '.'];
    const roots = [...new Set([...proven, ...usual])];
    return new SearchPath(codebase, script, [...proven], roots, usesRelative || proven.size === 0, files);
  }

  /**
   * The name by which `file` can import `target`: relative if `like` is, or else in the file's own style.
   * Undefined when it is out of reach.
   */
  async nameFor(file: SourceFile, target: string, like?: string): Promise<string | undefined> {
    const own = file.importStatements.flatMap(({ kind, source }) => (kind === 'from' ? source.text : []));
    let usesAbsolute = false;
    for (const module of own.filter((other) => !other.startsWith('.'))) {
      const [found] = await this.codebase.resolve(file, module);
      usesAbsolute ||= found !== undefined && this.absoluteName(found) === module;
    }
    const usesRelative = own.some((module) => module.startsWith('.'));
    const isRelative = like?.startsWith('.') ?? (usesRelative || (!usesAbsolute && this.prefersRelative));
    const [relative, absolute] = [this.relativeName(file, target), this.absoluteName(target)];
    return isRelative ? (relative ?? absolute) : (absolute ?? relative);
  }

  absoluteName(target: string): string | undefined {
    const names = this.roots
      .filter((root) => isBelow(root, target))
      .map((root) => path.posix.relative(root, stemOf(target)));
    const isReachable = (name: string): boolean =>
      identifiers.test(name) && !standardModules.has(name.split('/')[0] ?? '');
    return names.find(isReachable)?.replaceAll('/', '.');
  }

  /** A key that is equal for the spellings of one module, whether it exists or not. */
  keyOf(file: SourceFile, module: string): string {
    const stem = pathOfModule(file, module);
    return module.startsWith('.') ? (this.absoluteName(`${stem}.py`) ?? stem) : module;
  }

  /** Only within the top package of a file that was loaded as part of one. */
  private relativeName(file: SourceFile, target: string): string | undefined {
    const root = this.roots.find((other) => isBelow(other, file.path));
    const depth = root === undefined || root === '.' ? 0 : root.split('/').length;
    const shared = sharedFolders(file.path, target);
    const folders = file.path.split('/').slice(0, -1);
    const isPackage = root !== undefined || this.files.has(`${folders.slice(0, shared).join('/')}/__init__.py`);
    if (file.path === this.script?.path || shared <= depth || !isPackage) return undefined;
    const rest = stemOf(target).split('/').slice(shared).join('/');
    if (rest !== '' && !identifiers.test(rest)) return undefined;
    return '.'.repeat(folders.length - shared + 1) + rest.replaceAll('/', '.');
  }
}
