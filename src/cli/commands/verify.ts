import { buffer } from 'node:stream/consumers';
import type { Result } from '../../engine/api';
import { verifyGivenPatch } from '../../engine/api/investigate';
import { verifyChanges } from '../../engine/api/verify-changes';
import { patchFromDiff } from '../../patch';
import { TracefixError } from '../../system/errors';
import { limits } from '../../system/limits';
import { pathWithin } from '../../system/project';
import { readInput } from '../input';
import { handOver } from '../handover';
import { startJob, type CommandJob } from '../job';
import { exitStatus, type Options } from '../options';

export interface VerifyCommandOptions extends Options {
  readonly patch?: string;
  readonly against?: string;
}

export async function verify(
  argv: readonly string[],
  options: VerifyCommandOptions,
  signal: AbortSignal,
): Promise<number> {
  const { patch: file, against, apply } = options;
  if (file !== undefined && against !== undefined) {
    const message = 'A patch is checked against the files as they are now.';
    throw new TracefixError('usage', message, 'Pass either --patch or --against.');
  }
  if (file === undefined && apply)
    throw new TracefixError('usage', 'With no --patch, the changes are in your files already.', 'Leave out --apply.');
  const diff = file === undefined ? undefined : await buffer(readInput(file, 'patch', limits.pasteBytes));
  const job = await startJob(argv, process.cwd(), options, signal);
  const result = diff ? await verifyDiff(job, diff) : await verifyChanges({ ...job.setup, against }, job.ports, signal);
  const { status } = await handOver(job, result, diff ? 'on-flag' : 'in-place');
  return status ?? (result.outcome === 'verified' ? exitStatus.done : exitStatus.failureRemains);
}

async function verifyDiff({ cwd, setup, ports, signal }: CommandJob, diff: Buffer): Promise<Result> {
  const { project } = setup;
  const patch = await patchFromDiff(project, diff, { folder: pathWithin(project.root, cwd) }).catch(withOtherWay);
  return verifyGivenPatch({ ...setup, patch }, ports, signal);
}

/** The output of `git diff` describes changes that are already there, so it cannot be applied. */
function withOtherWay(error: unknown): never {
  if (!(error instanceof TracefixError) || error.code !== 'diff-mismatch') throw error;
  const nextStep = `${error.nextStep} If the changes are in your files already, leave out --patch.`;
  throw new TracefixError(error.code, error.message, nextStep);
}
