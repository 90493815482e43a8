// What the user always allows in a project. It lies in the state folder, out of a repository's reach.
import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { TracefixError } from './errors';
import { idOf, randomId } from './ids';
import { parseJson } from './json';
import { rename } from './rename';
import { stateFolder, statePath } from './state-folder';

const version = 1;

const fileOf = (root: string): string => path.join(statePath('permissions'), `${idOf(root)}.json`);

/** In the spelling of `parseTarget`. */
export function readAllowed(root: string): string[] {
  const file = fileOf(root);
  if (!existsSync(file)) return [];
  const schema = z.object({ version: z.literal(version), root: z.string(), allowed: z.array(z.string()) });
  const { data } = schema.safeParse(parseJson(readFileSync(file, 'utf8')));
  if (data) return data.root === root ? data.allowed : [];
  const message = `${file} is damaged, or was saved by a newer Tracefix.`;
  throw new TracefixError('permissions-unreadable', message, 'Update Tracefix, or delete the file to be asked again.');
}

export async function writeAllowed(root: string, allowed: readonly string[]): Promise<void> {
  const temporary = path.join(stateFolder('permissions'), `${randomId()}.tmp`);
  await writeFile(temporary, JSON.stringify({ version, root, allowed: [...new Set(allowed)] }), { mode: 0o600 });
  await rename(temporary, fileOf(root));
}
