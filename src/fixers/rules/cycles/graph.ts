import type { Codebase, SourceFile } from '../../../context/code/codebase';
import { importsIn, type Import, type ImportStatement } from '../../../languages/imports';
import { holdsLine } from '../../../languages/nodes';
import { flatMapAsync } from '../../../system/lists';

const mostFilesVisited = 300;

/** Whether an import runs as its file loads. */
export function isEager(file: SourceFile, { isForTypes, lines }: ImportStatement): boolean {
  return !isForTypes && !file.definitions.some((body) => body.kind === 'function' && holdsLine(body, lines.start));
}

/** The project files that one imported name loads. */
export async function loadedBy(codebase: Codebase, file: SourceFile, item: Import): Promise<string[]> {
  const [inner] = await codebase.submodule(file, item);
  return inner === undefined ? codebase.resolve(file, item.module) : [inner];
}

/** The shortest chain of files, both ends included, by which loading `from` loads `to`. */
export async function importChain(codebase: Codebase, from: string, to: string): Promise<string[] | undefined> {
  const chains = new Map([[from, [from]]]);
  for (const [path, chain] of chains) {
    if (path === to) return chain;
    const file = chains.size < mostFilesVisited ? await codebase.open(path) : undefined;
    if (!file) continue;
    const eager = file.importStatements.filter((statement) => isEager(file, statement)).flatMap(importsIn);
    for (const next of await flatMapAsync(eager, (item) => loadedBy(codebase, file, item)))
      if (!chains.has(next)) chains.set(next, [...chain, next]);
  }
  return undefined;
}
