import { buffer } from 'node:stream/consumers';
import type { Result } from '../../engine/api';
import { verifyPatch } from '../../engine/api/investigate';
import { patchFromDiff } from '../../patch';
import { TracefixError } from '../../system/errors';
import { limits } from '../../system/limits';
import { pathWithin } from '../../system/project';
import { readInput } from '../input';
import { handOver } from '../handover';
import { startJob } from '../job';
import { exitStatus, type Options } from '../options';

export interface VerifyOptions extends Options {
  readonly patch?: string;
  readonly against?: string;
}

const statusOf = ({ outcome }: Result): number =>
  outcome === 'verified' ? exitStatus.done : exitStatus.failureRemains;

export async function verify(argv: readonly string[], options: VerifyOptions, signal: AbortSignal): Promise<number> {
  if (options.patch === undefined) return verifyWorkingTree(argv, options, signal);
  if (options.against !== undefined)
    throw new TracefixError(
      'usage',
      'A patch is checked against the files as they are now.',
      'Pass either --patch or --against.',
    );
  const diff = await buffer(readInput(options.patch, 'patch', limits.pasteBytes));
  const job = await startJob(argv, process.cwd(), options, signal);
  const { project } = job.setup;
  const patch = await patchFromDiff(project, diff, { folder: pathWithin(project.root, job.cwd) }).catch(withOtherWay);
  const result = await verifyPatch({ ...job.setup, patch }, job.ports, signal);
  return (await handOver(job, result, 'on-flag')).status ?? statusOf(result);
}

async function verifyWorkingTree(
  argv: readonly string[],
  options: VerifyOptions,
  signal: AbortSignal,
): Promise<number> {
  if (options.apply)
    throw new TracefixError('usage', 'With no --patch, the changes are in your files already.', 'Leave out --apply.');
  const job = await startJob(argv, process.cwd(), options, signal);
  const { verifyChanges } = await import('../../engine/api/verify-changes');
  const result = await verifyChanges({ ...job.setup, against: options.against }, job.ports, signal);
  return (await handOver(job, result, 'in-place')).status ?? statusOf(result);
}

/** The output of `git diff` describes changes that are already there, so it cannot be applied. */
function withOtherWay(error: unknown): never {
  if (!(error instanceof TracefixError) || error.code !== 'diff-mismatch') throw error;
  const nextStep = `${error.nextStep} If the changes are in your files already, leave out --patch.`;
  throw new TracefixError(error.code, error.message, nextStep);
}
