/** An ending that the user can act on. `message` names the cause and `nextStep` says what to do about it. */
export class TracefixError extends Error {
  override readonly name = 'TracefixError';

  constructor(
    readonly code: string,
    message: string,
    readonly nextStep: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** One line for the user, whatever was thrown. */
export function describeError(error: unknown): string {
  if (error instanceof TracefixError) return `${error.message} ${error.nextStep}`;
  return error instanceof Error ? error.message : String(error);
}

/** For a caught error. It throws it again, unless it is a TracefixError from work that nobody has cancelled. */
export function assertExpected(error: unknown, signal?: AbortSignal): asserts error is TracefixError {
  if (!(error instanceof TracefixError) || signal?.aborted) throw error;
}

/** For work that the caller can do without. Undefined when it ends in an error that `assertExpected` lets pass. */
export function orNothing<Result>(work: Promise<Result>, signal?: AbortSignal): Promise<Result | undefined> {
  return work.catch((error: unknown) => void assertExpected(error, signal));
}

/** Whatever was thrown, with a code and a next step. An error that has none is a fault of Tracefix's own. */
export function asTracefixError(error: unknown): TracefixError {
  if (error instanceof TracefixError) return error;
  const message = `Tracefix failed: ${describeError(error)}`;
  return new TracefixError('internal', message, 'Try again; if it persists, report it.');
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function systemErrorCode(error: unknown): string | undefined {
  const hasCode = typeof error === 'object' && error !== null && 'code' in error;
  return hasCode && typeof error.code === 'string' ? error.code : undefined;
}
