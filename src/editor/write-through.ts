import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from '../system/waiting';

/**
 * Keeps a stored copy in step with state that changes at any time. `write` reads the state itself. It starts at once,
 * never overlaps, and runs once more for all the changes that came meanwhile.
 */
export class WriteThrough {
  private readonly turns = new Queue();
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
    const done = this.turns.run(work);
    if (this.restMs > 0) void this.turns.run(() => sleep(this.restMs));
    return done;
  }
}
