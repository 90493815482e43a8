import { open, readdir } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { isLibraryPath } from '../../failures';
import { parseJson } from '../../system/json';
import { pathWithin } from '../../system/project';

const valueSchema = z.object({ text: z.string(), number: z.number().optional(), size: z.number().optional() });
const frameSchema = z.object({
  file: z.string(),
  line: z.number(),
  function: z.string(),
  own: z.boolean(),
  /** Where in the line it is. */
  step: z.number().optional(),
  column: z.number().optional(),
  variables: z.record(z.string(), valueSchema).default({}),
});
const stackSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** A `timer` is the code that last set one, and an `interval` is the callback of one. */
  kind: z.enum(['thread', 'task', 'timer', 'interval']),
  frames: z.array(frameSchema),
  cpuMs: z.number().nullish(),
  /** A time limit, a timer or a connection may yet wake it. */
  timed: z.boolean().optional(),
  /** It waits for another task. */
  joins: z.boolean().optional(),
  listens: z.boolean().optional(),
  /** Where the awaited promise was made. */
  made: frameSchema.optional(),
});
const handleSchema = z.object({
  id: z.number(),
  name: z.string(),
  frames: z.array(frameSchema),
  dueMs: z.number().optional(),
  listens: z.boolean(),
});
const sampleSchema = z.object({
  at: z.number(),
  language: z.enum(['python', 'javascript']),
  cpuMs: z.number(),
  stacks: z.array(stackSchema),
  /** These three are present when Node's event loop answered. `work` counts its reads, writes and requests. */
  handles: z.array(handleSchema).optional(),
  work: z.number().optional(),
  activeMs: z.number().optional(),
});
const abandonedSchema = z.object({ abandoned: z.object({ file: z.string(), line: z.number() }) });

export type SampledValue = z.infer<typeof valueSchema>;
export type SampledFrame = z.infer<typeof frameSchema>;
export type SampledStack = z.infer<typeof stackSchema>;
export type Handle = z.infer<typeof handleSchema>;
export interface Sample extends z.infer<typeof sampleSchema> {
  /** faulthandler wrote it while one thread kept Python's lock, so it has no variables and no CPU time. */
  readonly isDump?: true;
}

const mostSamples = 400;

/** Follows the files that the probes write: one for each process. */
export class SampleLog {
  readonly processes = new Map<string, Sample[]>();
  /** An `await` that was still waiting when its process had nothing left to do. */
  abandoned?: z.infer<typeof abandonedSchema>['abandoned'];
  private readonly offsets = new Map<string, number>();

  constructor(
    private readonly folder: string,
    private readonly root: string,
  ) {}

  async update(): Promise<void> {
    const names = await readdir(this.folder);
    for (const name of names.filter((each) => each.endsWith('.jsonl'))) {
      for (const record of (await this.readNewLines(name)).text.split('\n').map(parseJson)) {
        this.add(path.parse(name).name, sampleSchema.safeParse(record).data);
        this.abandoned ??= abandonedSchema.safeParse(record).data?.abandoned;
      }
    }
    for (const name of names.filter((each) => each.endsWith('.dump'))) {
      const { text, writtenAt } = await this.readNewLines(name);
      this.add(path.parse(name).name, this.fromDump(text, writtenAt));
    }
  }

  private add(id: string, sample: Sample | undefined): void {
    const samples = this.processes.get(id) ?? [];
    if (!sample || sample.at < (samples.at(-1)?.at ?? 0)) return;
    this.processes.set(id, [...samples.slice(1 - mostSamples), sample]);
  }

  private async readNewLines(name: string): Promise<{ text: string; writtenAt: number }> {
    const file = await open(path.join(this.folder, name));
    try {
      const [{ size, mtimeMs }, from] = [await file.stat(), this.offsets.get(name) ?? 0];
      const { buffer, bytesRead } = await file.read(Buffer.alloc(size - from), 0, size - from, from);
      const end = buffer.subarray(0, bytesRead).lastIndexOf('\n') + 1;
      this.offsets.set(name, from + end);
      return { text: buffer.toString('utf8', 0, end), writtenAt: mtimeMs };
    } finally {
      await file.close();
    }
  }

  private fromDump(text: string, at: number): Sample | undefined {
    const threads = (text.split(/^Timeout .*$/m).at(-1) ?? '').split(/^(?:Current t|T)hread /m).slice(1);
    const stacks = threads.flatMap((thread): SampledStack[] => {
      const frames = [...thread.matchAll(/^ {2}File "(.*)", line (\d+) in (.*?)\r?$/gm)].map(
        ([, escaped = '', line, name = '']) => {
          const file = escaped.replace(/\\(?:x([\da-f]{2})|u([\da-f]{4}))/g, (_all, short?: string, long?: string) =>
            String.fromCharCode(parseInt(short ?? long ?? '', 16)),
          );
          const own = !isLibraryPath(file) && pathWithin(this.root, path.resolve(this.root, file)) !== undefined;
          return { file, line: Number(line), function: name, own, variables: {} };
        },
      );
      if (frames.some(({ file }) => file.endsWith('tracefix_watching.py'))) return [];
      const id = BigInt(/^0x[\da-f]+/.exec(thread)?.[0] ?? 0).toString();
      return [{ id, name: 'thread', kind: 'thread', frames: frames.reverse() }];
    });
    return stacks.length > 0 ? { at, language: 'python', cpuMs: 0, isDump: true, stacks } : undefined;
  }
}

export const ownFrames = ({ frames }: SampledStack | Handle): SampledFrame[] => frames.filter(({ own }) => own);
export const innermostOwn = (holder: SampledStack | Handle): SampledFrame | undefined => ownFrames(holder).at(-1);
export const hasOwnFrame = (holder: SampledStack | Handle): boolean => ownFrames(holder).length > 0;
/** Empty without a frame. */
export const describeSampledFrame = (frame: SampledFrame | undefined): string =>
  frame ? `${frame.file}:${frame.line}` : '';
