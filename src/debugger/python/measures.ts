import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { isLibraryPath } from '../../failures';
import type { Profile } from '../../system/profile';
import { pathWithin } from '../../system/project';
import type { Measures } from '../backend';
import type { Debuggee } from '../debuggee';
import { findFunctionName } from '../function-sites';
import { baselineSnapshot, metricsSchema, profileLost } from '../measures';
import type { PerformanceMetrics } from '../port';
import { profileFile, summarizeSamples } from '../profiles';
import { probeCall } from './launch';

const placeSchema = z.object({ file: z.string(), line: z.number(), name: z.string().optional() });
type Place = z.infer<typeof placeSchema>;
const speedscopeSchema = z.object({
  shared: z.object({ frames: z.array(placeSchema) }),
  profiles: z.tuple([z.object({ samples: z.array(z.array(z.number())), weights: z.array(z.number()) })]),
});
const sizesSchema = z.array(z.object({ bytes: z.number(), stack: z.array(placeSchema) }));
const namedRows = 30;

async function readJson(file: string): Promise<unknown> {
  return JSON.parse(await readFile(file, 'utf8'));
}

export class PythonMeasures implements Measures {
  private cpuFile = '';
  private lastSizes: z.infer<typeof sizesSchema> | undefined;
  private fileCount = 0;

  constructor(
    private readonly debuggee: Debuggee,
    private readonly root: string,
    private readonly run: (expression: string) => Promise<unknown>,
  ) {}

  async startCpuProfile(): Promise<void> {
    this.cpuFile = profileFile('.speedscope.json');
    await this.run(probeCall('measures', 'start_cpu_profile', this.cpuFile));
  }

  async stopCpuProfile(): Promise<Profile> {
    // A program that has ended wrote the file on its way out.
    await this.run(probeCall('measures', 'stop_cpu_profile')).catch(() => undefined);
    const saved = speedscopeSchema.safeParse(await readJson(this.cpuFile).catch(() => undefined)).data;
    if (!saved) throw profileLost();
    const [{ samples, weights }] = saved.profiles;
    const stacks = samples.map((stack, index) => ({
      stack: stack.flatMap((number) => saved.shared.frames[number] ?? []),
      amount: weights[index] ?? 0,
    }));
    return { ...(await this.summarize('cpu', stacks)), savedFile: this.cpuFile };
  }

  async takeHeapSnapshot(): Promise<Profile> {
    const savedFile = profileFile('.tracemalloc');
    const sizes = sizesSchema.parse(await this.ask('take_heap_snapshot', savedFile));
    const earlier = this.lastSizes;
    this.lastSizes = sizes;
    if (!earlier) return baselineSnapshot(savedFile);
    const stacks = [
      ...sizes.map(({ stack, bytes }) => ({ stack, amount: bytes })),
      ...earlier.map(({ stack, bytes }) => ({ stack, amount: -bytes })),
    ];
    return { ...(await this.summarize('memory', stacks)), savedFile };
  }

  async metrics(): Promise<PerformanceMetrics> {
    return metricsSchema.parse(await this.ask('write_metrics'));
  }

  /** Answers come in a file, since debugpy cuts long results. */
  private async ask(name: string, ...args: string[]): Promise<unknown> {
    const file = path.join(this.debuggee.folder, `answer-${++this.fileCount}.json`);
    await this.run(probeCall('measures', name, ...args, file));
    return readJson(file);
  }

  /** Charges each stack, outermost first, to its innermost frame in the user's code. */
  private async summarize(kind: Profile['kind'], stacks: { stack: Place[]; amount: number }[]): Promise<Profile> {
    const rows = new Map<string, Place & { amount: number }>();
    const absolute = (file: string): string => path.resolve(this.debuggee.recipe.cwd, file);
    for (const { stack, amount } of stacks) {
      const place = stack.findLast(({ file }) => !isLibraryPath(file) && pathWithin(this.root, absolute(file)));
      const key = JSON.stringify(place);
      if (place) rows.set(key, { ...place, file: absolute(place.file), amount: amount + (rows.get(key)?.amount ?? 0) });
    }
    const largest = [...rows.values()].filter(({ amount }) => amount > 0).sort((a, b) => b.amount - a.amount);
    const samples = [];
    for (const { name, ...row } of largest.slice(0, namedRows))
      samples.push({ ...row, function: name ?? (await findFunctionName(row.file, row.line)) ?? '<module>' });
    const total = stacks.reduce((sum, { amount }) => sum + amount, 0);
    return summarizeSamples(kind, samples, Math.max(0, total), this.root);
  }
}
