// What the user always allows in a project. It lies in the state folder, out of a repository's reach.
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import type { Access } from './access';
import { TracefixError } from './errors';
import { idOf, randomId } from './ids';
import { parseJson } from './json';
import { rename } from './rename';
import { stateFolder, statePath } from './state-folder';

const version = 1;
const schema = z.object({ version: z.literal(version), root: z.string(), allowed: z.array(z.string()) });

const fileOf = (root: string): string => path.join(statePath('permissions'), `${idOf(root)}.json`);

/** In the spelling of `parseTarget`. */
export async function readAllowed(root: string): Promise<string[]> {
  const file = fileOf(root);
  if (!existsSync(file)) return [];
  const { data } = schema.safeParse(parseJson(await readFile(file, 'utf8')));
  if (data) return data.root === root ? data.allowed : [];
  const message = `${file} is damaged, or was saved by a newer Tracefix.`;
  throw new TracefixError('permissions-unreadable', message, 'Update Tracefix, or delete the file to be asked again.');
}

export async function writeAllowed(root: string, allowed: readonly string[]): Promise<void> {
  const temporary = path.join(stateFolder('permissions'), `${randomId()}.tmp`);
  await writeFile(temporary, JSON.stringify({ version, root, allowed: [...new Set(allowed)] }), { mode: 0o600 });
  await rename(temporary, fileOf(root));
}

export async function allowAlways(root: string, needs: readonly Access[]): Promise<void> {
  await writeAllowed(root, [...(await readAllowed(root)), ...needs.map(({ target }) => target)]);
}
