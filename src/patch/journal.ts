import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { exists } from '../files/paths';
import { foldersAbove } from '../files/read';
import { filterAsync } from '../system/lists';
import { rename } from '../system/rename';
import { stateFolder } from '../system/state-folder';
import { createDurably, syncFolder } from './durable-file';
import { currentOwner, mayBeAlive } from './journal-owner';
import type { FileWrite } from './steps';

/** Everything needed to finish or undo one apply. It is written before any file of the project is touched. */
export interface Journal {
  readonly id: string;
  readonly root: string;
  /** `caller` when someone else, such as the editor, writes the files. */
  readonly writer: 'tracefix' | 'caller';
  readonly steps: readonly FileWrite[];
  /** The project folders that the apply creates, outermost first. */
  readonly newFolders: readonly string[];
}

const version = 1;
const storedBytes = z.base64().transform((text) => Buffer.from(text, 'base64'));
const storedPath = z.string().refine((file) => !path.isAbsolute(file) && !file.split(/[\\/]/).includes('..'));
const storedContent = z.object({ bytes: storedBytes, mode: z.number().optional() }).nullable();
const storedJournal = z.object({
  version: z.literal(version),
  id: z.string().regex(/^[0-9a-f]+$/),
  root: z.string().refine((root) => path.isAbsolute(root)),
  writer: z.enum(['tracefix', 'caller']),
  steps: z.array(
    z.object({
      path: storedPath,
      found: z.object({ bytes: storedBytes, mode: z.number(), modifiedMs: z.number() }).nullable(),
      before: storedContent,
      after: storedContent,
      twin: storedPath.optional(),
    }),
  ),
  newFolders: z.array(storedPath),
});

// The owner is in the name, so that one rename claims a journal and even a half-written one has an owner.
function journalFile(id: string, extension = 'json'): string {
  return path.join(stateFolder('applies'), `${id}.${currentOwner()}.${extension}`);
}

async function missingFolders(root: string, steps: readonly FileWrite[]): Promise<string[]> {
  const folders = new Set(steps.flatMap((step) => (step.after ? foldersAbove(step.path).slice(0, -1) : [])));
  return filterAsync([...folders].sort(), async (folder) => !(await exists(path.join(root, folder))));
}

export async function openJournal(
  root: string,
  writer: Journal['writer'],
  steps: readonly FileWrite[],
): Promise<Journal> {
  const id = randomBytes(6).toString('hex');
  const journal = { id, root, writer, steps, newFolders: await missingFolders(root, steps) };
  const store = (content: FileWrite['after']): object | null =>
    content && { ...content, bytes: content.bytes.toString('base64') };
  const storedSteps = steps.map(({ found, before, after, ...paths }) => ({
    ...paths,
    found: store(found),
    before: store(before),
    after: store(after),
  }));
  const partial = journalFile(id, 'partial');
  try {
    const bytes = Buffer.from(JSON.stringify({ version, ...journal, steps: storedSteps }));
    await createDurably(partial, { bytes, mode: 0o600 });
    await rename(partial, journalFile(id));
  } finally {
    await fs.rm(partial, { force: true });
  }
  await syncFolder(path.dirname(partial));
  return journal;
}

export async function closeJournal(journal: Journal): Promise<void> {
  await fs.rm(journalFile(journal.id), { force: true });
}

async function claim(file: string): Promise<Journal | undefined> {
  const [, id, owner, extension] = /^([0-9a-f]+)\.(\w+-[1-9]\d*-\w+)\.(json|partial)$/.exec(path.basename(file)) ?? [];
  if (!id || !owner || mayBeAlive(owner, Date.now() - (await fs.stat(file)).mtimeMs)) return undefined;
  if (extension === 'partial') {
    await fs.rm(file);
    return undefined;
  }
  const journal = storedJournal.parse(JSON.parse(await fs.readFile(file, 'utf8')));
  await rename(file, journalFile(journal.id));
  return journal;
}

/** Takes over the journals of ended processes. One that is unreadable, of another version or just taken is left. */
export async function claimAbandonedJournals(): Promise<Journal[]> {
  const folder = stateFolder('applies');
  const names = await fs.readdir(folder);
  const journals = await Promise.all(names.map((name) => claim(path.join(folder, name)).catch(() => undefined)));
  return journals.filter((journal) => journal !== undefined);
}
