import type { Project } from '../../system/project';
import { listFiles } from '../../files/listing';
import { readProjectFile, sharedFolders } from '../../files/read';

const mostFiles = 3_000;
const mostCharacters = 24 * 1024 * 1024;
const filesAtOnce = 32;
const sourceName = /\.(?:pyw?|[cm]?[jt]sx?|vue|svelte|go|java|kt|scala|rs|c|cc|cpp|cxx|h|hpp|cs|rb|php|swift)$/i;

export function isSourceFile(file: string): boolean {
  return sourceName.test(file) && !/\.min\.js$/i.test(file);
}

export async function sourcesNear(project: Project, near: string): Promise<string[]> {
  const files = (await listFiles(project)).files.filter(isSourceFile);
  const ranked = files.map((file) => ({ file, nearness: sharedFolders(near, file) }));
  return ranked.sort((a, b) => b.nearness - a.nearness).map(({ file }) => file);
}

/** The project's source files with their texts, those nearest to `near` first, up to a fixed amount of reading. */
export async function* readSources(
  project: Project,
  near: string,
  signal?: AbortSignal,
): AsyncGenerator<{ path: string; text: string }> {
  const files = (await sourcesNear(project, near)).slice(0, mostFiles);
  let characters = 0;
  for (let start = 0; start < files.length && characters < mostCharacters; start += filesAtOnce) {
    signal?.throwIfAborted();
    const batch = files.slice(start, start + filesAtOnce);
    const read = batch.map(async (file) => ({ path: file, text: await readProjectFile(project, file) }));
    for (const { path, text } of await Promise.all(read)) {
      if (text === undefined) continue;
      characters += text.length;
      yield { path, text };
    }
  }
}
