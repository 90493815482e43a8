import { findFailure, withVerifier } from '../engine/api/investigate';
import type { RequestRecorder } from '../engine/api/recorder';
import { describeRequest, describeUnrecordedBody } from '../system/http-request';
import { withReplay, type CommandJob } from './job';
import { tell } from './progress';
import { promptPorts } from './prompts';
import { finishRepair, repair } from './repair';
import { ServerFailures, type ServerFailure } from './server-failures';

/** Works on each new failure of the user's server, one at a time, while the server goes on. */
export class BesideServer {
  readonly failures: ServerFailures;
  private readonly cancel = new AbortController();
  /** The exit status of the latest result. */
  private work: Promise<number | undefined> = Promise.resolve(undefined);
  private waiting = 0;

  /** `stopServer` is called after the one result that --json can print, and when the work cannot go on. */
  constructor(
    private readonly job: CommandJob,
    private readonly recorder: RequestRecorder,
    private readonly stopServer: () => void,
  ) {
    this.failures = new ServerFailures(recorder, (found) => this.add(found));
    // Only Ctrl+C leaves the work to finish.
    for (const name of ['SIGTERM', 'SIGHUP'] as const) process.once(name, () => this.cancel.abort());
  }

  /** Finishes what is left once the server has ended. Undefined when there was no result. */
  async end(wasInterrupted: boolean): Promise<number | undefined> {
    this.failures.end(wasInterrupted);
    if (this.waiting > 0 && wasInterrupted) tell('Finishing the work on the failure. Press Ctrl+C again to cancel it.');
    const cancel = (): void => this.cancel.abort();
    process.once('SIGINT', cancel);
    return this.work.finally(() => process.off('SIGINT', cancel));
  }

  private add(found: ServerFailure): void {
    this.waiting += 1;
    this.work = this.work
      .then(async (last) => (this.job.options.json && last !== undefined ? last : ((await this.workOn(found)) ?? last)))
      .finally(() => (this.waiting -= 1));
    this.work.then((status) => this.job.options.json && status !== undefined && this.stopServer(), this.stopServer);
  }

  private async workOn({ failure, failed }: ServerFailure): Promise<number | undefined> {
    const job = withReplay(this.ownJob(), this.recorder.replayOf(failed?.request));
    const name = failed && describeRequest({ ...failed.request, path: failed.request.path.replace(/\?.*/s, '') });
    if (failed && !failed.isWhole) {
      const noRecipeReason = describeUnrecordedBody(failed.request);
      if (!failure) return void tell(noRecipeReason);
      return repair(job, { ...job.setup, recipe: null, noRecipeReason, cwd: job.cwd, failure });
    }
    tell(`${name ?? 'The server'} failed. Looking for a fix with a second server, on a copy of the project.`);
    if (failure) return repair(job, { ...job.setup, failure });
    return withVerifier(job.ports, async (verifier) => {
      const found = await findFailure(verifier, job.setup, job.signal);
      if (!('outcome' in found))
        return this.failures.isNew(found.failure)
          ? repair({ ...job, verifier }, { ...job.setup, ...found })
          : undefined;
      return finishRepair(
        job,
        found.outcome === 'no-failure'
          ? { ...found, outcome: 'no-fix', reason: `It does not fail on the copy. ${found.reason}` }
          : found,
      );
    });
  }

  /** Its questions are set anew, since the server may have the keyboard. */
  private ownJob(): CommandJob {
    const { options, setup, ports } = this.job;
    const { signal } = this.cancel;
    const { approveAccess, approveRisks, approveCommand, askUser, debugpy, ...rest } = ports;
    const prompts = promptPorts(options, setup.project.root, signal);
    return { ...this.job, signal, ports: { ...rest, ...prompts, evidenceOnDemand: true } };
  }
}
