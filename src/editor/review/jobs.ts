import type { Phase } from '../../protocol/views';
import { errorNotice } from '../notices';
import type { RunPlan } from './run-plan';
import type { ReviewState } from './state';

export type ReviewJob = (signal: AbortSignal) => Promise<void>;

/** Runs a review's jobs, one at a time. If one ends early, the last finished result is shown again. */
export class ReviewJobs {
  private running: AbortController | undefined;
  private isClosed = false;
  private done = Promise.resolve();

  constructor(
    private readonly state: ReviewState,
    private readonly plan: RunPlan,
    private readonly onEnd: () => Promise<void>,
  ) {}

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  /** `phase` is what the panel shows meanwhile. */
  run(job: ReviewJob, phase: Phase = 'working'): Promise<void> {
    const { state } = this;
    const cancel = new AbortController();
    const earlier = { shown: state.shown, patch: state.patch, command: this.plan.command };
    state.update({ phase, stage: null, progress: '', draft: '', problem: null });
    this.running = cancel;
    this.done = job(cancel.signal)
      .catch((error: unknown) => this.restore(earlier, error, cancel.signal))
      .then(() => {
        this.running = undefined;
        return this.onEnd();
      })
      .catch((error: unknown) => {
        const { phase: now } = state.shown;
        state.update({ phase: now === 'working' ? 'stopped' : now, problem: errorNotice(error) });
      });
    return this.done;
  }

  /** Ends the job in progress and waits for its processes and its copy to go. */
  async stop(): Promise<void> {
    this.running?.abort();
    await this.done;
  }

  /** Stops, and leaves the state as the job left it, so that it is saved as interrupted. */
  close(): Promise<void> {
    this.isClosed = true;
    return this.stop();
  }

  private restore(
    { shown, patch, command }: Pick<ReviewState, 'shown' | 'patch'> & Pick<RunPlan, 'command'>,
    error: unknown,
    signal: AbortSignal,
  ): void {
    if (this.isClosed) return;
    const { evidence, recording, steps, stale, output } = this.state.shown;
    const message = this.state.written ? 'Cancelled.' : 'Cancelled. No fix was applied.';
    this.state.patch = patch;
    this.state.isInvestigating = false;
    this.state.update({
      ...shown,
      evidence,
      recording,
      steps,
      output,
      stale: shown.stale || stale || command !== this.plan.command,
      phase: shown.phase === 'working' ? 'stopped' : shown.phase,
      problem: signal.aborted ? { message, actions: [], tone: 'cancelled' } : errorNotice(error),
    });
  }
}
