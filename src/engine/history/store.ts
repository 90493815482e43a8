import fs from 'node:fs/promises';
import path from 'node:path';
import { createDurably } from '../../patch/durable-file';
import { advice } from '../../system/advice';
import { assertExpected, TracefixError, describeError, systemErrorCode } from '../../system/errors';
import { randomId } from '../../system/ids';
import { parseJson } from '../../system/json';
import { rename } from '../../system/rename';
import { stateFolder } from '../../system/state-folder';
import type { SavedInvestigation } from './record';

export interface History {
  /** The newest first. */
  readonly investigations: readonly SavedInvestigation[];
  /** One line for each record that could not be opened. */
  readonly problems: readonly string[];
}

const idPattern = /^[\w-]{1,64}$/;

const fileOf = (id: string): string => path.join(stateFolder('history'), `${id}.json`);

/** A new id. Ids sort by time. */
export function newId(): string {
  return `${new Date().toISOString().slice(0, 19).replace(/\D/g, '')}-${randomId().slice(0, 8)}`;
}

/** A reader sees the old record or the new one, never a part of either. */
export async function writeRecord(record: SavedInvestigation): Promise<void> {
  let temporary: string | undefined;
  try {
    const file = fileOf(record.id);
    temporary = `${file}.${randomId()}.tmp`;
    await createDurably(temporary, { bytes: Buffer.from(JSON.stringify(record)), mode: 0o600 });
    await rename(temporary, file);
  } catch (error) {
    if (temporary) await fs.rm(temporary, { force: true }).catch(() => undefined);
    const message = `The investigation could not be saved: ${describeError(error)}.`;
    throw new TracefixError('history-unwritable', message, advice('stateFolder'));
  }
}

/** A damaged or newer record is an error, and its file is left as it is. */
export async function loadInvestigation(id: string): Promise<SavedInvestigation> {
  const unknown = new TracefixError('history-unknown', `No investigation has the id "${id}".`, advice('listHistory'));
  if (!idPattern.test(id)) throw unknown;
  const file = fileOf(id);
  const stored = parseJson(
    await fs.readFile(file, 'utf8').catch((error: unknown) => {
      if (systemErrorCode(error) === 'ENOENT') throw unknown;
      return '';
    }),
  );
  // Saving, which every run does, should not pay for the schema.
  const { recordSchema, recordVersion } = await import('./record');
  const version = typeof stored === 'object' && stored !== null && 'version' in stored ? stored.version : undefined;
  if (typeof version === 'number' && version > recordVersion) {
    const message = `${file} was saved by a newer Tracefix, and was left as it is.`;
    throw new TracefixError('history-newer', message, 'Update Tracefix to open it.');
  }
  const { data } = recordSchema.safeParse(stored);
  if (data?.id === id) return data;
  throw new TracefixError(
    'history-damaged',
    `${file} is damaged, and was left as it is.`,
    `Restore it, or ${advice('deleteRecord', id)}.`,
  );
}

/** The newest investigations: of one project, or with no `root` of all. */
export async function listInvestigations(root?: string, most = 50): Promise<History> {
  const names = (await fs.readdir(stateFolder('history'))).filter((name) => name.endsWith('.json'));
  const investigations: SavedInvestigation[] = [];
  const problems: string[] = [];
  for (const name of names.sort().reverse()) {
    if (investigations.length >= most) break;
    try {
      const record = await loadInvestigation(name.slice(0, -'.json'.length));
      if (root === undefined || record.root === root) investigations.push(record);
    } catch (error) {
      assertExpected(error);
      if (error.code !== 'history-unknown') problems.push(describeError(error));
    }
  }
  return { investigations: investigations.sort((a, b) => b.createdAt.localeCompare(a.createdAt)), problems };
}

/** A damaged record can be deleted. A newer one is left to the Tracefix that can show it. */
export async function deleteInvestigation(id: string): Promise<void> {
  await loadInvestigation(id).catch((error: unknown) => {
    if (!(error instanceof TracefixError) || error.code !== 'history-damaged') throw error;
  });
  await fs.rm(fileOf(id));
}
