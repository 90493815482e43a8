import fs from 'node:fs/promises';
import path from 'node:path';
import { TracefixError } from '../system/errors';
import { rename } from '../system/rename';
import { createDurably, syncFolder } from './durable-file';
import { closeJournal, type Journal } from './journal';
import { differOnlyInCase, exists, patchablePath } from './paths';
import { readStored } from './source';
import { sameBytes, type Content, type Step } from './steps';

/** `partial` is a write that the caller began; `edited` is anything that the apply did not put there. */
export type Progress = 'old' | 'new' | 'partial' | 'edited';

// A write that is cut short ends at a page boundary.
const pageBytes = 4096;

function stagedFile(journal: Journal, step: Step): string {
  const name = `.tracefix-${journal.id}-${journal.steps.indexOf(step)}.tmp`;
  return path.join(journal.root, path.dirname(step.path), name);
}

export function isStaged(journal: Journal, step: Step): Promise<boolean> {
  return exists(stagedFile(journal, step));
}

/** Writes the content beside its file, so that one rename can put it in place. */
export async function stage(journal: Journal, step: Step, content: Content | null): Promise<void> {
  if (!content) return;
  const staged = stagedFile(journal, step);
  await fs.mkdir(path.dirname(staged), { recursive: true });
  await fs.rm(staged, { force: true });
  await createDurably(staged, content, path.join(journal.root, step.path));
}

export async function commit(journal: Journal, step: Step, content: Content | null): Promise<void> {
  const target = path.join(journal.root, step.path);
  await (content ? rename(stagedFile(journal, step), target) : fs.rm(target, { force: true }));
}

export async function progressOf(journal: Journal, step: Step): Promise<Progress> {
  let current: Content | null;
  try {
    const real = await patchablePath(journal.root, step.path);
    // Where case is ignored, the other spelling of a renamed file does not count as this one.
    if (real !== step.path && !differOnlyInCase(real, step.path)) return 'edited';
    current = real === step.path ? await readStored(journal.root, real) : null;
  } catch (error) {
    if (error instanceof TracefixError) return 'edited';
    throw error;
  }
  const [isOld, isNew] = [
    sameBytes(current, step.found) || sameBytes(current, step.before),
    sameBytes(current, step.after),
  ];
  if (isOld && isNew) return current?.mode === step.found?.mode ? 'old' : 'new';
  if (isOld || isNew) return isOld ? 'old' : 'new';
  if (journal.writer === 'tracefix' || !current || !step.after) return 'edited';
  const { bytes } = current;
  const cutShort = bytes.length % pageBytes === 0 && bytes.equals(step.after.bytes.subarray(0, bytes.length));
  const onlyRenamed = !step.found && journal.steps.some(({ found, after }) => !after && found?.bytes.equals(bytes));
  return cutShort || onlyRenamed ? 'partial' : 'edited';
}

/** Removes the staged files, any new folder that stayed empty, and last the journal. */
export async function cleanUp(journal: Journal): Promise<void> {
  const staged = journal.steps.map((step) => stagedFile(journal, step));
  for (const file of staged) if (await exists(file)) await fs.rm(file);
  for (const folder of journal.newFolders.toReversed()) {
    await fs.rmdir(path.join(journal.root, folder)).catch(() => undefined);
  }
  for (const folder of new Set(staged.map((file) => path.dirname(file)))) await syncFolder(folder);
  await closeJournal(journal);
}

/**
 * Brings every file to one side of the patch, except those that someone has edited. It may be interrupted and run again.
 * Undoing restores the patch's `before`, not what was on disk, so that text which was unsaved is not lost.
 */
export async function settle(journal: Journal, direction: 'finish' | 'undo'): Promise<void> {
  const finish = direction === 'finish';
  for (const step of finish ? journal.steps : journal.steps.toReversed()) {
    const progress = await progressOf(journal, step);
    if (progress === 'edited' || progress === (finish ? 'new' : 'old')) continue;
    const content = finish ? step.after : step.before;
    await stage(journal, step, content);
    await commit(journal, step, content);
  }
  await cleanUp(journal);
}
