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

/** The `code` of a Node system error, such as `ENOENT`. */
export function systemErrorCode(error: unknown): string | undefined {
  const hasCode = typeof error === 'object' && error !== null && 'code' in error;
  return hasCode && typeof error.code === 'string' ? error.code : undefined;
}
