import * as z from 'zod';
import { TracefixError } from '../system/errors';
import type { Profile } from '../system/profile';

const whole = z.number().transform(Math.round);
export const metricsSchema = z.object({
  uptimeMs: whole,
  cpuUserMs: whole,
  cpuSystemMs: whole,
  residentBytes: whole.nullable(),
  /** Null in Python until a heap snapshot has started the tracing of allocations. */
  heapUsedBytes: whole.nullable(),
  /** What only one language has, such as its threads or its active handles. */
  details: z.record(z.string(), whole),
});
export type PerformanceMetrics = z.infer<typeof metricsSchema>;

/** What one language can measure of a program under the debugger. */
export interface Measures {
  startCpuProfile(): Promise<void>;
  stopCpuProfile(): Promise<Profile>;
  takeHeapSnapshot(): Promise<Profile>;
  metrics(): Promise<PerformanceMetrics>;
}

export function baselineSnapshot(savedFile: string | null): Profile {
  const summary =
    'Allocations are traced from now on. Run the program further and take another snapshot to see what grew.';
  return { kind: 'memory', total: 0, rows: [], summary, savedFile };
}

export function profileLost(): TracefixError {
  const message = 'The program was killed before it could hand over its CPU profile.';
  return new TracefixError('profile-lost', message, 'Stop the profile at a breakpoint before the end.');
}
