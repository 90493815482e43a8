import { buffer } from 'node:stream/consumers';
import { verifyPatch } from '../../engine/api/investigate';
import { patchFromDiff } from '../../patch';
import { limits } from '../../system/limits';
import { pathWithin } from '../../system/project';
import { readInput } from '../input';
import { handOver } from '../handover';
import { startJob } from '../job';
import { exitStatus, type Options } from '../options';

export interface VerifyOptions extends Options {
  readonly patch: string;
}

export async function verify(argv: readonly string[], options: VerifyOptions, signal: AbortSignal): Promise<number> {
  const diff = await buffer(readInput(options.patch, 'patch', limits.pasteBytes));
  const job = await startJob(argv, process.cwd(), options, signal);
  const { project } = job.setup;
  const patch = await patchFromDiff(project, diff, { folder: pathWithin(project.root, job.cwd) });
  const result = await verifyPatch({ ...job.setup, patch }, job.ports, signal);
  const { status } = await handOver(job, result, false);
  return status ?? (result.outcome === 'verified' ? exitStatus.done : exitStatus.failureRemains);
}
