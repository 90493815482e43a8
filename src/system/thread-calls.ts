import { describeError, TracefixError } from './errors';

type Callable = (...args: never[]) => unknown;
type Lent = Callable | AbortSignal;

/** Stands in the arguments for what cannot be copied. `lent` lists these, so that no data is mistaken for one. */
interface LentToken {
  readonly id: number;
  readonly isSignal: boolean;
}

interface ThreadCall {
  readonly id: number;
  readonly target: number;
  readonly args: readonly unknown[];
  readonly lent: ReadonlySet<unknown>;
}

interface SentError extends Partial<Pick<TracefixError, 'code' | 'nextStep' | 'stack'>> {
  readonly message: string;
}

type CallAnswer = { readonly answers: number } & ({ readonly value: unknown } | { readonly thrown: SentError });
type ThreadMessage = ThreadCall | CallAnswer | { readonly aborts: number };

interface ThreadPort {
  postMessage(message: ThreadMessage): void;
  on(event: 'message', listener: (message: ThreadMessage) => void): unknown;
}

/** A copy of plain data, in which `replace` has had its say on every part. Parts that hold no change are not copied. */
function mapDeeply(value: unknown, replace: (part: unknown) => unknown): unknown {
  const replaced = replace(value);
  const isPlain =
    Array.isArray(value) || (value instanceof Object && Object.getPrototypeOf(value) === Object.prototype);
  if (replaced !== undefined || !isPlain) return replaced ?? value;
  const before = Object.entries(value);
  const after = before.map(([name, part]) => [name, mapDeeply(part, replace)] as const);
  if (after.every(([, part], index) => Object.is(part, before[index]?.[1]))) return value;
  return Array.isArray(value) ? after.map(([, part]) => part) : Object.fromEntries(after);
}

function toSentError(error: unknown): SentError {
  if (error instanceof TracefixError) return { code: error.code, message: error.message, nextStep: error.nextStep };
  return { message: describeError(error), stack: error instanceof Error ? error.stack : undefined };
}

function fromSentError({ code, message, nextStep = '', stack }: SentError): Error {
  return code ? new TracefixError(code, message, nextStep) : Object.assign(new Error(message), { stack });
}

/**
 * One end of calls between two threads. Data is copied. A function or an `AbortSignal` anywhere in the arguments is lent
 * until the call ends, and the function answers with a promise.
 */
export class ThreadCalls {
  private readonly functions = new Map<number, Callable>();
  private readonly borrowedSignals = new Map<number, AbortController>();
  private readonly waiting = new Map<number, (answer: CallAnswer) => void>();
  private lastId = 0;

  /** `main` answers the other end's `call`. */
  constructor(
    private readonly port: ThreadPort,
    main?: Callable,
  ) {
    if (main) this.functions.set(0, main);
    port.on('message', (message) => {
      if ('aborts' in message) this.borrowedSignals.get(message.aborts)?.abort();
      else if ('answers' in message) this.waiting.get(message.answers)?.(message);
      else void this.answer(message);
    });
  }

  /** Calls the other end's `main`, or the function that it has lent as `target`. */
  async call(given: readonly unknown[], target = 0): Promise<unknown> {
    const id = ++this.lastId;
    const lent = new Map<LentToken, Lent>();
    const args = mapDeeply(given, (part) => {
      if (typeof part !== 'function' && !(part instanceof AbortSignal)) return undefined;
      const token = { id: ++this.lastId, isSignal: part instanceof AbortSignal };
      lent.set(token, part as Lent);
      return token;
    }) as unknown[];
    const ended = new AbortController();
    try {
      for (const [token, part] of lent) this.lend(token, part, ended.signal);
      const answer = await new Promise<CallAnswer>((resolve) => {
        this.waiting.set(id, resolve);
        this.port.postMessage({ id, target, args, lent: new Set(lent.keys()) });
      });
      if ('value' in answer) return answer.value;
      // The reason for a cancel never leaves its thread.
      for (const part of lent.values()) if (part instanceof AbortSignal) part.throwIfAborted();
      throw fromSentError(answer.thrown);
    } finally {
      ended.abort();
      this.waiting.delete(id);
      for (const token of lent.keys()) this.functions.delete(token.id);
    }
  }

  /** The other end is gone. What it had asked for is cancelled, and what it was asked fails with `error`. */
  close(error: Error): void {
    for (const [id, settle] of this.waiting) settle({ answers: id, thrown: toSentError(error) });
    for (const controller of this.borrowedSignals.values()) controller.abort();
  }

  private lend({ id }: LentToken, part: Lent, until: AbortSignal): void {
    if (!(part instanceof AbortSignal)) return void this.functions.set(id, part);
    part.throwIfAborted();
    part.addEventListener('abort', () => this.port.postMessage({ aborts: id }), { signal: until });
  }

  private borrow({ id, isSignal }: LentToken): Lent {
    if (!isSignal) return (...args) => this.call(args, id);
    const controller = new AbortController();
    this.borrowedSignals.set(id, controller);
    return controller.signal;
  }

  private async answer({ id, target, args, lent }: ThreadCall): Promise<void> {
    const borrowed = mapDeeply(args, (part) =>
      lent.has(part) ? this.borrow(part as LentToken) : undefined,
    ) as never[];
    try {
      this.port.postMessage({ answers: id, value: await this.functions.get(target)?.(...borrowed) });
    } catch (error) {
      this.port.postMessage({ answers: id, thrown: toSentError(error) });
    } finally {
      for (const token of lent as ReadonlySet<LentToken>) this.borrowedSignals.delete(token.id);
    }
  }
}
