import { TracefixError } from '../system/errors';
import { programEnded } from './errors';

/** Longer than any heap snapshot takes. Evaluations have shorter limits of their own. */
const replyMs = 300_000;

/** A debugger's refusal of one request. */
export class RefusedError extends TracefixError {
  constructor(readonly refusal: string) {
    super('debugger-refused', `The debugger refused: ${refusal.replace(/\.$/, '')}.`, "Check the session's state.");
  }
}

/** The requests on one connection that await a reply. Each is settled: by its reply, by time, or by the close. */
export class Replies {
  private readonly waiting = new Map<number, (outcome: { result: unknown } | Error) => void>();
  private lastId = 0;
  private isClosed = false;

  request(send: (id: number) => void): Promise<unknown> {
    if (this.isClosed) return Promise.reject(programEnded());
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      const silent = (): Error =>
        new TracefixError('debugger-silent', 'The debugger did not answer.', 'Stop the session.');
      const timer = setTimeout(() => this.settle(id, silent()), replyMs).unref();
      this.waiting.set(id, (outcome) => {
        clearTimeout(timer);
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome.result);
      });
      send(id);
    });
  }

  settle(id: number, outcome: { result: unknown } | Error): void {
    this.waiting.get(id)?.(outcome);
    this.waiting.delete(id);
  }

  close(): void {
    this.isClosed = true;
    for (const id of this.waiting.keys()) this.settle(id, programEnded());
  }
}
