import type * as z from 'zod';

/** A reply that cannot be used. The message says why, to the model and, if it doesn't recover, to the user. */
export class UnusableReply extends Error {
  constructor(
    readonly kind: 'malformed' | 'cut' | 'edit',
    message: string,
    /** For the model alone. */
    readonly advice = '',
  ) {
    super(message);
  }
}

export function validate<T>(shape: z.ZodType<T>, value: unknown): T {
  const result = shape.safeParse(value);
  if (result.success) return result.data;
  const issues = result.error.issues.slice(0, 3).map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw new UnusableReply('malformed', `Its JSON does not have the form asked for (${issues.join('; ')}).`);
}
