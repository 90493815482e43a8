import { setImmediate } from 'node:timers/promises';

const sliceMs = 10;

/**
 * Synchronous file calls are several times cheaper than asynchronous ones, but the editor shares this thread.
 * A long job asks `due` between calls, and then pauses.
 */
export class Slices {
  private endsAt = performance.now() + sliceMs;

  constructor(private readonly signal?: AbortSignal) {
    signal?.throwIfAborted();
  }

  get due(): boolean {
    return performance.now() > this.endsAt;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.signal?.throwIfAborted();
    this.endsAt = performance.now() + sliceMs;
  }
}
