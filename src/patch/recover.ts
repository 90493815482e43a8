import { describeError } from '../system/errors';
import { claimAbandonedJournals, closeJournal, type Journal } from './journal';
import { exists } from '../files/paths';
import { readStored } from '../files/source';
import type { FileWrite } from './steps';
import { isStaged, progressOf, settle, type WriteState } from './transaction';

/** Whether a file that is not yet new shows that the user has since chosen the old side. */
async function favoursOld(journal: Journal, step: FileWrite, progress: WriteState | undefined): Promise<boolean> {
  if (journal.writer === 'caller') {
    // Old text with a new date was put back.
    return progress === 'old' && (await readStored(journal.root, step.path))?.modifiedMs !== step.found?.modifiedMs;
  }
  // A file's staged copy goes when it is put in place. So an old file without one was put back,
  // and an edited file with one was edited from its old text.
  const waiting = !step.after || (await isStaged(journal, step));
  return waiting !== (progress === 'old');
}

async function shouldFinish(journal: Journal, progress: readonly WriteState[]): Promise<boolean> {
  for (const [index, step] of journal.steps.entries()) {
    if (progress[index] !== 'new' && (await favoursOld(journal, step, progress[index]))) return false;
  }
  return progress.includes('new') || progress.includes('partial');
}

async function recover(journal: Journal): Promise<string> {
  const subject = `A patch to ${journal.root} was interrupted`;
  if (!(await exists(journal.root))) {
    await closeJournal(journal);
    return `${subject}, and that folder is gone.`;
  }
  const progress: WriteState[] = [];
  for (const step of journal.steps) progress.push(await progressOf(journal, step));
  const finish = await shouldFinish(journal, progress);
  await settle(journal, finish ? 'finish' : 'undo');
  const edited = journal.steps.filter((_, index) => progress[index] === 'edited').map((step) => step.path);
  const note =
    edited.length > 0 ? ` These files were edited since and are left as they are: ${edited.join(', ')}.` : '';
  return `${subject}, and has now been ${finish ? 'finished' : 'undone'}.${note}`;
}

/** Finishes or undoes the applies of processes that died. Gives one message for each, and never throws. */
export async function recoverInterruptedApplies(): Promise<string[]> {
  const messages: string[] = [];
  // Where the state folder cannot be made, no apply can have begun.
  for (const journal of await claimAbandonedJournals().catch(() => [])) {
    const message = await recover(journal).catch(
      (error: unknown) =>
        `A patch to ${journal.root} was interrupted and could not be recovered: ${describeError(error)}. ` +
        'Tracefix will try again at its next start.',
    );
    messages.push(message);
  }
  return messages;
}
