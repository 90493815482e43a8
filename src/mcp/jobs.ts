import { randomBytes } from 'node:crypto';
import { late, withTimeLimit } from '../system/waiting';
import { TracefixError } from '../system/errors';

/** The request, or the job, that some work is done for. */
export interface Caller {
  readonly signal: AbortSignal;
  progress(message: string): void;
}

/** Below the 60 s after which most clients give up on a request. */
export const longestWaitMs = 45_000;
const mostJobs = 50;

class RunningCall implements Caller {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  readonly result: Promise<object>;
  private readonly ended: Promise<unknown>;
  isDone = false;
  latest = 'Starting';
  /** The request that is waiting for the result. */
  waiting: Caller | undefined;

  constructor(work: (job: Caller) => Promise<object>) {
    this.result = work(this);
    this.ended = Promise.allSettled([this.result]).then(() => (this.isDone = true));
  }

  readonly progress = (message: string): void => {
    this.latest = message;
    this.waiting?.progress(message);
  };

  async end(reason: TracefixError): Promise<void> {
    if (!this.isDone) this.controller.abort(reason);
    await this.ended;
  }
}

/** Work that can outlast the request that started it. */
export class Jobs {
  private readonly jobs = new Map<string, RunningCall>();

  /** Gives the work's result, or after `waitMs` the id to collect it by. Until then, a cancel of the request ends it. */
  async start(work: (job: Caller) => Promise<object>, caller: Caller, waitMs?: number): Promise<object> {
    this.makeRoom();
    const id = `job-${randomBytes(5).toString('hex')}`;
    this.jobs.set(id, new RunningCall(work));
    try {
      const reply = await this.wait(id, caller, waitMs);
      if (!('jobId' in reply)) this.jobs.delete(id);
      return reply;
    } catch (error) {
      await this.cancel(id);
      throw error;
    }
  }

  async wait(id: string, caller: Caller, waitMs = longestWaitMs): Promise<object> {
    const job = this.find(id);
    job.waiting = caller;
    const waited = withTimeLimit(Math.min(waitMs, longestWaitMs), job.result, caller.signal);
    const reply = await waited.finally(() => (job.waiting = undefined));
    if (reply !== late) return reply;
    return { status: 'running', jobId: id, progress: job.latest, nextStep: 'Call get_job with this jobId.' };
  }

  async cancel(id: string): Promise<void> {
    await this.find(id).end(new TracefixError('cancelled', 'The job was cancelled.', 'Start it again if you need it.'));
    this.jobs.delete(id);
  }

  async endAll(reason: TracefixError): Promise<void> {
    await Promise.all([...this.jobs.values()].map((job) => job.end(reason)));
  }

  private find(id: string): RunningCall {
    const job = this.jobs.get(id);
    if (!job) throw new TracefixError('unknown-job', `Job not found: "${id}".`, 'Call the tool again.');
    return job;
  }

  private makeRoom(): void {
    if (this.jobs.size < mostJobs) return;
    const [oldest] = [...this.jobs].find(([, { isDone }]) => isDone) ?? [];
    if (!oldest)
      throw new TracefixError('limit', `${mostJobs} jobs are running, which is the limit.`, 'Cancel one first.');
    this.jobs.delete(oldest);
  }
}
