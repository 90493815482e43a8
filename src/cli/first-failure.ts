import { failureFromExit } from '../failures/bare-exit';
import { emptyResult, type Result, type InvestigationRequest } from '../engine/api';
import { primaryFailure } from '../failures/primary-failure';
import { FailureScanner, isInterrupt, type Failure } from '../failures';
import { limits } from '../system/limits';
import type { RunResult } from '../system/process';
import type { CommandJob } from './job';

/** Finds the failure in the one run that is made in the user's own folder. */
export class FirstFailure {
  private readonly scanners = { stdout: new FailureScanner(), stderr: new FailureScanner() };
  private readonly failures: Failure[] = [];

  push(text: string, stream: 'stdout' | 'stderr'): void {
    this.failures.push(...this.scanners[stream].push(text));
    // A report's first failures and a program's last are the ones that matter.
    this.failures.splice(limits.inboxFailures / 2, this.failures.length - limits.inboxFailures);
  }

  /** What to investigate, or the result when there is nothing. */
  async end(job: CommandJob, ran: RunResult): Promise<InvestigationRequest | Result> {
    const failures = [...this.failures, ...this.scanners.stdout.end(), ...this.scanners.stderr.end()];
    // At the limit the program is interrupted, and its clean-up may fail because of that.
    const followsInterrupt = ({ causes }: Failure): boolean => causes.some(({ type }) => type === 'KeyboardInterrupt');
    const printed = primaryFailure(failures.filter((failure) => !(ran.timedOut && followsInterrupt(failure))));
    if (!printed && ran.timedOut) {
      const { explainTimeout } = await import('../engine/api/investigate');
      const { hang, detail } = await explainTimeout(job.setup, job.ports, job.signal);
      if (hang) return { ...job.setup, failure: hang, fixAll: true };
      const reason = `The command printed no failure and did not end within ${job.options.timeout} s.`;
      return emptyResult('no-fix', `${reason} ${detail} If it needs longer, raise --timeout.`);
    }
    if (!printed && (ran.signal === 'SIGINT' || failures.some(isInterrupt))) {
      return emptyResult('no-fix', 'The command was interrupted. Run it again and let it finish.');
    }
    if (!printed && ran.exitCode === 0)
      return emptyResult('no-failure', 'The command succeeded and printed no failure.');

    const failure = printed ?? failureFromExit(ran.exitCode, ran.output);
    const origin = printed ? 'output' : 'exit';
    return { ...job.setup, failure, origin, fixAll: true };
  }
}
