import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { namesIn } from '../../files/read';
import { withPreview } from '../../debugger/recordings/previews';
import type { RecordedValue } from '../../failures/recording';

/** Compiling a schema takes longer than checking the few values of a run. */
const fewValues = { jitless: true };
const names = z.array(z.string()).optional();
const valueSchema: z.ZodType<RecordedValue> = z.lazy(() =>
  z
    .object({
      name: z.string(),
      type: z.string(),
      kind: z.enum(['mapping', 'sequence', 'object', 'table', 'definition']).optional(),
      preview: z.string().optional(),
      size: z.number().optional(),
      key: z.string().optional(),
      outer: z.boolean().optional(),
      keys: names,
      attributes: names,
      shape: z.array(z.number()).optional(),
      columns: names,
      dtypes: names,
      children: z.array(valueSchema).optional(),
      cut: z.boolean().optional(),
    })
    .transform(withPreview),
);
const frameSchema = z.object({
  file: z.string(),
  line: z.number(),
  column: z.number().optional(),
  /** The file that holds the `data:` URL of the script's source map. */
  map: z
    .string()
    .regex(/^values-[\d-]+\.map$/)
    .optional(),
  function: z.string(),
  /** Checked only for the few snapshots that prove to be failures. */
  variables: z.unknown(),
});
const exceptionSchema = z.object({ type: z.string().nullable(), message: z.string(), frames: z.array(frameSchema) });
const snapshotSchema = exceptionSchema.extend({
  version: z.literal(1),
  test: z.string().nullish(),
  uncaught: z.boolean().default(false),
  causes: z.array(exceptionSchema).default([]),
  /** From Node: its thread, its function and its stack, any of which the probe may later have stopped watching. */
  groups: z.array(z.string()).default([]),
  /** From Node: the file of the snapshot of its cause. */
  cause: z.string().optional(),
});

export type SnapshotPlace = Pick<z.infer<typeof frameSchema>, 'file' | 'line' | 'column' | 'map'>;
export type SnapshotException = z.infer<typeof exceptionSchema>;
export type Snapshot = z.infer<typeof snapshotSchema>;

export function parseVariables(variables: unknown): RecordedValue[] {
  return z.array(valueSchema).safeParse(variables, fewValues).data ?? [];
}

/** Whether pausing on an error may have changed what a Node program did or printed. */
export async function wasDisturbed(reports: string): Promise<boolean> {
  return (await namesIn(reports)).some((name) => /^values-.*\.disturbed$/.test(name));
}

/** What the probes wrote, oldest first. `skipped` holds the groups that were not watched to the end. */
export async function readSnapshots(reports: string): Promise<{ snapshots: Snapshot[]; skipped: string[] }> {
  const files = (await namesIn(reports)).filter((name) => /^values-.*\.(snapshot|skipped)$/.test(name));
  const found = new Map<string, Snapshot>();
  const skipped: string[] = [];
  const padded = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(10, '0'));
  for (const name of files.sort((a, b) => (padded(a) < padded(b) ? -1 : 1))) {
    try {
      const text = await readFile(path.join(reports, name), 'utf8');
      if (name.endsWith('.skipped')) skipped.push(...text.split('\n').filter(Boolean));
      else found.set(name, snapshotSchema.parse(JSON.parse(text), fewValues));
    } catch {
      // The process was ended while it wrote.
    }
  }
  for (const snapshot of found.values()) {
    let cause = found.get(snapshot.cause ?? '');
    for (; cause && cause !== snapshot && !snapshot.causes.includes(cause); cause = found.get(cause.cause ?? ''))
      snapshot.causes.push(cause);
  }
  return { snapshots: [...found.values()], skipped };
}
