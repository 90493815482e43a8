import * as fs from 'node:fs/promises';
import path from 'node:path';
import { statOrNothing, textOrEmpty } from '../../files/read';
import { limits } from '../../system/limits';

const mostEntries = 6_000;
const mostCharacters = 24 * 2 ** 20;

/** Shallowest first, since that is where a package's public functions are. Links are not followed. */
async function* filesIn(home: string, kind: RegExp): AsyncGenerator<string> {
  if (kind.test(home) && (await statOrNothing(home))?.isFile()) yield home;
  const folders = [home];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of await fs.readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (++seen > mostEntries) return;
      if (entry.isFile() && kind.test(entry.name)) yield path.join(folder, entry.name);
      else if (entry.isDirectory() && !/^(?:tests?|node_modules|__pycache__)$/.test(entry.name))
        folders.push(path.join(folder, entry.name));
    }
  }
}

export async function readSmall(file: string): Promise<string> {
  const stats = await statOrNothing(file);
  return stats?.isFile() && stats.size <= limits.sourceFileBytes ? textOrEmpty(file) : '';
}

/** An installed package's files of each kind in turn, up to a fixed amount of reading. */
export async function* readPackage(
  home: string,
  kinds: readonly RegExp[],
): AsyncGenerator<{ file: string; source: string }> {
  let characters = 0;
  for (const kind of kinds) {
    for await (const file of filesIn(home, kind)) {
      const source = await readSmall(file);
      if ((characters += source.length) > mostCharacters) return;
      yield { file, source };
    }
  }
}
