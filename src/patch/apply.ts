import fs from 'node:fs/promises';
import path from 'node:path';
import { describeError, systemErrorCode, TracefixError } from '../system/errors';
import type { Project } from '../system/project';
import { closeJournal, openJournal, type Journal } from './journal';
import type { Patch } from './patch';
import { planSteps, sameBytes, type FileWrite } from './steps';
import { cleanUp, commit, progressOf, putOriginalsBack, settle, stage } from './transaction';

function changedError(file: string): TracefixError {
  const message = `${file} has changed since the patch was made, so no file was changed.`;
  return new TracefixError('patch-conflict', message, 'Run Tracefix again on the files as they are now.');
}

function writeError(cause: unknown): TracefixError {
  if (cause instanceof TracefixError) return cause;
  const full = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(systemErrorCode(cause) ?? '');
  const nextStep = full
    ? 'Free some disk space'
    : 'Check that the files are writable and not locked by another program';
  const message = `Could not write the patch, so no file was changed: ${describeError(cause)}.`;
  return new TracefixError('apply-failed', message, `${nextStep}, then try again.`, { cause });
}

async function begin(root: string, writer: Journal['writer'], steps: readonly FileWrite[]): Promise<Journal> {
  // A rename would replace a read-only file without complaint, against its owner's wish.
  for (const { path: file, found } of steps) {
    if (!found) continue;
    const allowed = await fs.access(path.join(root, file), fs.constants.W_OK).then(
      () => true,
      () => false,
    );
    if (allowed && found.mode & 0o222) continue;
    const message = `${file} is read-only, so no file was changed.`;
    throw new TracefixError('file-read-only', message, 'Make it writable, then try again.');
  }
  return openJournal(root, writer, steps).catch((cause: unknown) => {
    throw writeError(cause);
  });
}

async function undo(journal: Journal, reason: unknown): Promise<void> {
  await settle(journal, 'undo').catch((cause: unknown) => {
    throw new TracefixError(
      'apply-incomplete',
      `The patch is half applied (${describeError(reason)}), and undoing it failed too (${describeError(cause)}).`,
      'Fix that cause and start Tracefix again: it will finish or undo the patch.',
      { cause },
    );
  });
}

/** Writes the patch to the user's files, all or none. Refuses if a file on disk is no longer the patch's `before`. */
export async function applyPatch(project: Project, patch: Patch): Promise<void> {
  const steps = await planSteps(project.root, patch);
  const changed = steps.find((step) => !sameBytes(step.found, step.before));
  if (changed) throw changedError(changed.path);
  const journal = await begin(project.root, 'tracefix', steps);
  try {
    // Whatever needs space comes first, so a full disk stops the apply before any file has changed.
    for (const step of steps) await stage(journal, step, step.after);
    for (const step of steps) {
      if ((await progressOf(journal, step)) === 'edited') throw changedError(step.path);
      await commit(journal, step, step.after);
    }
    await putOriginalsBack(journal, 'after');
  } catch (error) {
    await undo(journal, error);
    throw writeError(error);
  }
  await cleanUp(journal);
}

/**
 * Journals around a write that the caller makes, so that the next start can finish it after a crash. The patch's
 * `before` may be an unsaved buffer. If `write` throws, the files that it had saved go back to `before`.
 */
export async function guardApply(project: Project, patch: Patch, write: () => Promise<void>): Promise<void> {
  const journal = await begin(project.root, 'caller', await planSteps(project.root, patch));
  try {
    await write();
  } catch (error) {
    await undo(journal, error);
    throw error;
  }
  await closeJournal(journal);
}
