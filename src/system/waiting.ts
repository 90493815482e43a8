export const late = Symbol('late');

/** The promise's result, or `late` once the time is up. Rejects with the signal's reason on cancel. */
export async function withTimeLimit<Result>(
  timeoutMs: number,
  promise: Promise<Result>,
  signal?: AbortSignal,
): Promise<Result | typeof late> {
  let giveUp = (): void => undefined;
  const limit = new Promise<typeof late>((resolve) => (giveUp = () => resolve(late)));
  const timer = setTimeout(giveUp, signal?.aborted ? 0 : Math.min(timeoutMs, 2 ** 31 - 1));
  signal?.addEventListener('abort', giveUp);
  try {
    const result = await Promise.race([promise, limit]);
    signal?.throwIfAborted();
    return result;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  }
}

/** Runs jobs one after another. A job that fails does not hold up the next. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  run<Result>(job: () => Result | Promise<Result>): Promise<Result> {
    const result = this.last.then(job);
    this.last = result.catch(() => undefined);
    return result;
  }
}
