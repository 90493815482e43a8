import type { Codebase, SourceFile } from '../../../context/code/codebase';
import type { Import } from '../../../languages/support';
import { holdsLine } from '../../../languages/nodes';
import { statementsOf } from '../imports/python/statements';
import { isPython } from '../rule';

const mostFilesVisited = 300;

/** The project files that one imported name loads. */
export async function loadedBy(codebase: Codebase, file: SourceFile, item: Import): Promise<string[]> {
  const [inner] = await codebase.submodule(file, item);
  return inner === undefined ? codebase.resolve(file, item.module) : [inner];
}

/** The imports that run as a file loads. */
async function eagerImports(file: SourceFile): Promise<Import[]> {
  if (isPython(file)) {
    const eager = (await statementsOf(file)).filter(({ timing }) => timing === 'load' || timing === 'guarded');
    return file.imports.filter(({ start }) => eager.some(({ line }) => line === start));
  }
  const functions = file.definitions.filter(({ kind }) => kind === 'function');
  return file.imports.filter(
    ({ start }) =>
      !functions.some((body) => holdsLine(body, start)) &&
      !/^\s*(?:import|export) type\b/.test(file.lines[start - 1] ?? ''),
  );
}

/** The shortest chain of files, both ends included, by which loading `from` loads `to`. */
export async function importChain(codebase: Codebase, from: string, to: string): Promise<string[] | undefined> {
  const chains = new Map([[from, [from]]]);
  for (const [path, chain] of chains) {
    if (path === to) return chain;
    const file = chains.size < mostFilesVisited ? await codebase.open(path) : undefined;
    for (const item of file ? await eagerImports(file) : []) {
      for (const next of file ? await loadedBy(codebase, file, item) : []) {
        if (!chains.has(next)) chains.set(next, [...chain, next]);
      }
    }
  }
  return undefined;
}
