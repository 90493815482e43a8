import fs from 'node:fs/promises';
import path from 'node:path';
import { differOnlyInCase, exists, patchablePath } from '../files/paths';
import { readStored } from '../files/source';
import { orNothing } from '../system/errors';
import { rename } from '../system/rename';
import { createDurably, syncFolder } from './durable-file';
import { closeJournal, type Journal } from './journal';
import { keepOriginal, putOriginalBack, standInMode } from './original-file';
import { sameBytes, type Content, type FileWrite } from './steps';

/** `partial` is a write that the caller began; `edited` is anything that the apply did not put there. */
export type WriteState = 'old' | 'new' | 'partial' | 'edited';

// A write that is cut short ends at a page boundary.
const pageBytes = 4096;

function besideFile(journal: Journal, step: FileWrite, extension: string): string {
  const name = `.tracefix-${journal.id}-${journal.steps.indexOf(step)}.${extension}`;
  return path.join(journal.root, path.dirname(step.path), name);
}

const stagedFile = (journal: Journal, step: FileWrite): string => besideFile(journal, step, 'tmp');

/** The steps that concern one file: this one alone, or the old and the new name of a rename. */
function withTwin(journal: Journal, step: FileWrite): [FileWrite, ...FileWrite[]] {
  const twin = journal.steps.find(({ path: file }) => file === step.twin);
  if (!twin) return [step];
  return step.before ? [step, twin] : [twin, step];
}

const keptFile = (journal: Journal, step: FileWrite): string => besideFile(journal, withTwin(journal, step)[0], 'kept');

export function isStaged(journal: Journal, step: FileWrite): Promise<boolean> {
  return exists(stagedFile(journal, step));
}

/** Writes the content beside its file, so that one rename can put it in place. */
export async function stage(journal: Journal, step: FileWrite, content: Content | null): Promise<void> {
  const names = withTwin(journal, step).map(({ path: file }) => path.join(journal.root, file));
  const isKept = await keepOriginal(names, keptFile(journal, step));
  if (!content) return;
  const staged = stagedFile(journal, step);
  await fs.mkdir(path.dirname(staged), { recursive: true });
  await fs.rm(staged, { force: true });
  const mode = isKept && content.mode !== undefined ? standInMode(content.mode) : content.mode;
  await createDurably(staged, { ...content, mode }, path.join(journal.root, step.path));
}

export async function commit(journal: Journal, step: FileWrite, content: Content | null): Promise<void> {
  const target = path.join(journal.root, step.path);
  await (content ? rename(stagedFile(journal, step), target) : fs.rm(target, { force: true }));
}

/** What is at the step's path now. Undefined when that is nothing that a patch may change, such as a link. */
async function contentAt({ root }: Journal, step: FileWrite): Promise<Content | null | undefined> {
  const real = await orNothing(patchablePath(root, step.path));
  if (real === step.path) return orNothing(readStored(root, real));
  // Where case is ignored, the other spelling of a renamed file does not count as this one.
  return real !== undefined && differOnlyInCase(real, step.path) ? null : undefined;
}

export async function progressOf(journal: Journal, step: FileWrite): Promise<WriteState> {
  const current = await contentAt(journal, step);
  if (current === undefined) return 'edited';
  const isOld = sameBytes(current, step.found) || sameBytes(current, step.before);
  const isNew = sameBytes(current, step.after);
  if (isOld && isNew) return current?.mode === step.found?.mode ? 'old' : 'new';
  if (isOld || isNew) return isOld ? 'old' : 'new';
  if (journal.writer === 'tracefix' || !current || !step.after) return 'edited';
  const { bytes } = current;
  const cutShort = bytes.length % pageBytes === 0 && bytes.equals(step.after.bytes.subarray(0, bytes.length));
  const onlyRenamed = !step.found && journal.steps.some(({ found, after }) => !after && found?.bytes.equals(bytes));
  return cutShort || onlyRenamed ? 'partial' : 'edited';
}

/** Ends an apply or an undo: each file that is to exist on that `side` is again the one that the user had. */
export async function putOriginalsBack(journal: Journal, side: 'before' | 'after'): Promise<void> {
  for (const step of journal.steps) {
    const steps = withTwin(journal, step);
    const home = steps.find((each) => each[side]);
    if (!home || !(await exists(keptFile(journal, step)))) continue;
    const current = await contentAt(journal, home);
    if (!current) continue;
    const versions = steps.flatMap(({ found, before, after }) =>
      [found, before, after].flatMap((each) => each?.bytes ?? []),
    );
    const content = { bytes: current.bytes, mode: home[side]?.mode };
    await putOriginalBack(keptFile(journal, step), path.join(journal.root, home.path), content, versions);
  }
}

/** Removes the temporary files, any new folder that stayed empty, and last the journal. */
export async function cleanUp(journal: Journal): Promise<void> {
  const temporary = journal.steps.flatMap((step) => [stagedFile(journal, step), keptFile(journal, step)]);
  for (const file of temporary) if (await exists(file)) await fs.rm(file);
  for (const folder of journal.newFolders.toReversed()) {
    await fs.rmdir(path.join(journal.root, folder)).catch(() => undefined);
  }
  for (const folder of new Set(temporary.map((file) => path.dirname(file)))) await syncFolder(folder);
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
  await putOriginalsBack(journal, finish ? 'after' : 'before');
  await cleanUp(journal);
}
