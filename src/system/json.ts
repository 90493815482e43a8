import type * as z from 'zod';

/** The value, or undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The records that a probe wrote, one a line. A line that was cut off, or is of another shape, is left out. */
export function parseJsonLines<Item>(text: string, schema: z.ZodType<Item>): Item[] {
  // Compiling a schema takes longer than checking the few lines of most runs.
  return text.split('\n').flatMap((line) => schema.safeParse(parseJson(line), { jitless: true }).data ?? []);
}
