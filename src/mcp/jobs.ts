import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { late, within } from '../debugger/waiting';
import { TracefixError } from '../system/errors';

interface Job {
  readonly cancel: AbortController;
  readonly result: Promise<object>;
  /** Resolves when the work has ended, however it did. */
  readonly done: Promise<unknown>;
  readonly state: { isDone: boolean; progress: string; listener?: (message: string) => void };
}

interface Waiter {
  readonly signal: AbortSignal;
  progress(message: string): void;
}

const mostJobs = 50;

/** Work that can outlast the request that started it. */
export class Jobs {
  private readonly jobs = new Map<string, Job>();

  constructor(private readonly leaving: AbortSignal) {
    setMaxListeners(mostJobs, leaving);
  }

  /** Gives the work's result, or after `waitMs` the id to collect it by. Until then, a cancel of the request ends it. */
  async start(work: (call: Waiter) => Promise<object>, waitMs: number, waiter: Waiter): Promise<object> {
    this.makeRoom();
    const id = `job-${randomBytes(5).toString('hex')}`;
    const cancel = new AbortController();
    const state: Job['state'] = { isDone: false, progress: 'Starting' };
    const progress = (message: string): void => {
      state.progress = message;
      state.listener?.(message);
    };
    const leave = (): void => cancel.abort(this.leaving.reason);
    this.leaving.addEventListener('abort', leave);
    const result = work({ signal: cancel.signal, progress });
    const done = Promise.allSettled([result]).then(() => {
      state.isDone = true;
      this.leaving.removeEventListener('abort', leave);
    });
    this.jobs.set(id, { cancel, result, done, state });
    try {
      const reply = await this.wait(id, waitMs, waiter);
      if (!('jobId' in reply)) this.jobs.delete(id);
      return reply;
    } catch (error) {
      await this.cancel(id);
      throw error;
    }
  }

  async wait(id: string, waitMs: number, waiter: Waiter): Promise<object> {
    const { result, state } = this.find(id);
    state.listener = (message) => waiter.progress(message);
    const reply = await within(waitMs, result, waiter.signal).finally(() => (state.listener = undefined));
    if (reply !== late) return reply;
    return { status: 'running', jobId: id, progress: state.progress, nextStep: 'Call get_job with this jobId.' };
  }

  async cancel(id: string): Promise<void> {
    const { cancel, done, state } = this.find(id);
    if (!state.isDone)
      cancel.abort(new TracefixError('cancelled', 'The job was cancelled.', 'Start it again if you need it.'));
    await done;
    this.jobs.delete(id);
  }

  async ended(): Promise<void> {
    await Promise.all([...this.jobs.values()].map(({ done }) => done));
  }

  private find(id: string): Job {
    const job = this.jobs.get(id);
    if (!job) throw new TracefixError('unknown-job', `Job not found: "${id}".`, 'Call the tool again.');
    return job;
  }

  private makeRoom(): void {
    if (this.jobs.size < mostJobs) return;
    const [oldest] = [...this.jobs].find(([, { state }]) => state.isDone) ?? [];
    if (!oldest)
      throw new TracefixError('limit', `${mostJobs} jobs are running, which is the limit.`, 'Cancel one first.');
    this.jobs.delete(oldest);
  }
}
