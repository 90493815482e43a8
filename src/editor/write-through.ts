import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Keeps a stored copy in step with state that changes at any time. `write` reads the state itself. It starts at once,
 * never overlaps, and runs once more for all the changes that came meanwhile.
 */
export class WriteThrough {
  private last: Promise<unknown> = Promise.resolve();
  private waiting: Promise<void> | undefined;

  /** `restMs` is the least time between two writes. */
  constructor(
    private readonly write: () => Promise<void>,
    private readonly restMs = 0,
  ) {}

  /** Resolves once the state as it is now has been written. */
  request(): Promise<void> {
    return (this.waiting ??= this.inTurn(() => {
      this.waiting = undefined;
      return this.write();
    }));
  }

  /** Runs another writer of the same copy, with no write beside it. */
  inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.last.then(work);
    this.last = done.catch(() => undefined).then(() => (this.restMs > 0 ? sleep(this.restMs) : undefined));
    return done;
  }
}
