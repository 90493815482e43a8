import { findFailure, warmUpFor, withVerifier } from '../../engine/api/investigate';
import { failureInText, longestDescription } from '../../failures/described';
import { makeFailure, parseFailures, scanStream, type Failure } from '../../failures';
import { decode } from '../../system/decode';
import { TracefixError } from '../../system/errors';
import { limits } from '../../system/limits';
import { readInput } from '../input';
import { startJob, type CommandJob, type JobOptions } from '../job';
import { tell } from '../progress';
import { finishRepair, repair } from '../repair';

export interface FixOptions extends JobOptions {
  readonly error?: string;
  readonly errorFile?: string;
}

export async function fix(argv: readonly string[], options: FixOptions, signal: AbortSignal): Promise<number> {
  if ((options.request ?? options.page) !== undefined && (options.error ?? options.errorFile) === undefined)
    return fixReply(await startJob(argv, process.cwd(), options, signal));
  const { failures, text } = await readError(options, signal);
  const job = await startJob(argv, process.cwd(), options, signal);
  const usable = Boolean(job.ports.model ?? job.setup.recipe);
  return repair(job, { ...job.setup, cwd: job.cwd, ...failureInText(text, usable, failures) });
}

/** The failure is whatever the request does on the copy. */
function fixReply(job: CommandJob): Promise<number> {
  // The failure is not known while the first server starts, so a sample stands in for it.
  const frames = [{ file: 'sample.js', line: 1 }];
  const failure = makeFailure({
    language: 'javascript',
    type: 'ReferenceError',
    message: 'typo is not defined',
    frames,
  });
  return withVerifier({ ...job.ports, onRunStart: warmUpFor({ ...job.setup, failure }) }, async (verifier) => {
    const found = await findFailure(verifier, job.setup, job.signal);
    if ('outcome' in found) return finishRepair(job, found);
    const ports = { ...job.ports, evidenceOnDemand: true };
    return repair({ ...job, ports, verifier }, { ...job.setup, ...found, fixAll: true });
  });
}

async function readError(
  { error, errorFile }: FixOptions,
  signal: AbortSignal,
): Promise<{ failures: Failure[]; text: string }> {
  if (error !== undefined && errorFile === undefined) return { failures: parseFailures(error), text: error };
  if (errorFile === undefined || error !== undefined) {
    throw new TracefixError(
      'usage',
      'fix needs one failure to start from.',
      'Pass either --error TEXT or --error-file FILE, or for a server --request or --page.',
    );
  }
  let head = Buffer.alloc(0);
  async function* keepingHead(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      if (head.length <= 4 * longestDescription) head = Buffer.concat([head, chunk]);
      yield chunk;
    }
  }
  const { failures, notes } = await scanStream(keepingHead(readInput(errorFile, 'log', limits.logFileBytes)), signal);
  for (const message of notes) tell(message);
  return { failures, text: decode(head) };
}
