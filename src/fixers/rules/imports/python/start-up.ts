import path from 'node:path';
import type { Codebase, SourceFile } from '../../../../context/code/codebase';
import { foldersAbove } from '../../../../files/read';
import { isBelow } from '../../../../system/project';
import { escapeRegExp } from '../../../../system/text';
import { moduleNameOf, rootOf, stemOf } from './module-names';
import { pythonFiles, type SearchPath } from './search-path';

/** How a program should be started for a sound import to work. */
export interface StartUp {
  /** The folder that must be on Python's path. */
  readonly root: string;
  /** The script's name for `python -m`, when it lies within that folder. */
  readonly module?: string;
}

/** Set when an import that failed is right as it stands, and it is the command that keeps Python from finding it. */
export async function needsOtherCommand(
  codebase: Codebase,
  search: SearchPath,
  file: SourceFile,
  module: string,
): Promise<StartUp | undefined> {
  const [target] = await codebase.resolve(file, module);
  if (target === undefined) return undefined;
  const files = new Set(await pythonFiles(codebase));
  const isPackage = (folder: string): boolean => files.has(`${folder}/__init__.py`);
  const common = foldersAbove(file.path).find((folder) => isBelow(folder, target)) ?? '.';
  const root = module.startsWith('.')
    ? (foldersAbove(`${common}/`).find((folder) => folder !== common && !isPackage(folder)) ?? '.')
    : rootOf(target, module);
  const { script } = search;
  const name = script && isBelow(root, script.path) ? path.posix.relative(root, stemOf(script.path)) : undefined;
  const startUp = { root, module: name?.replace(/\/__main__$/, '').replaceAll('/', '.') };
  if (search.proven.includes(root) || isPackage(root) || (module.startsWith('.') && common === '.')) return undefined;
  const reachable = search.absoluteName(target);
  if (reachable === undefined) return module.startsWith('.') && !script ? undefined : startUp;

  const isRight =
    script && name?.includes('/')
      ? await isPartOfPackage(codebase, file, script, root, name.split('/')[0] ?? '')
      : await isSourceLayout(codebase, file, root);
  return isRight ? startUp : undefined;
}

/** `top` is the package in `root` that holds the script. */
async function isPartOfPackage(
  codebase: Codebase,
  file: SourceFile,
  script: SourceFile,
  root: string,
  top: string,
): Promise<boolean> {
  // Made to suit a script, the file would stop working for those who import it as part of its package.
  const importsFile = new RegExp(`(?:from|import) ${escapeRegExp(moduleNameOf(file.path, root))}\\b`);
  const importers = await codebase.mentioning(top, file.path, importsFile);
  const isUsedOutside = importers.some((other) => !isBelow(path.posix.dirname(script.path), other.path));
  const folder = path.posix.join(root, top);
  const importsPackage = new RegExp(`^from (?:\\.|${top.replace(/\W/g, '.')}\\b)`, 'm');
  const alike = await codebase.mentioning('import', file.path, importsPackage);
  const members = alike.filter((other) => isBelow(folder, other.path) && !other.path.endsWith('__init__.py'));
  const isWrittenAsPackage = (await pythonFiles(codebase)).includes(`${folder}/__init__.py`) && members.length > 1;
  return isUsedOutside || isWrittenAsPackage || script.path.endsWith('/__main__.py');
}

/** In a src layout, `src` is no part of a module's name. */
async function isSourceLayout(codebase: Codebase, file: SourceFile, root: string): Promise<boolean> {
  const manifests = ['pyproject.toml', 'setup.py', 'setup.cfg'].map((manifest) =>
    codebase.open(path.posix.join(root, '..', manifest)),
  );
  const isLayout = path.posix.basename(root) === 'src' && (await Promise.all(manifests)).some(Boolean);
  const spellsSource = isLayout && (await codebase.mentioning('src.', file.path, /(?:from|import) src\./)).length > 0;
  return isLayout && !spellsSource;
}
