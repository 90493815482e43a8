import { copyFile, readdir } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { textOrEmpty } from '../../files/read';
import { TracefixError } from '../../system/errors';
import { parseJson } from '../../system/json';
import type { Profile } from '../../system/profile';
import { growthAfterWarmUp, growthBetween, sizeOf, type Snapshot } from './growth';
import { profileFile } from './profile-files';
import { summarizeSamples, type Measured, type SourceMaps } from './rows';
import { readCpuProfile, readHeapProfile } from './v8-profiles';

const rowsSchema = z
  .array(z.object({ file: z.string(), line: z.number(), function: z.string().optional(), amount: z.number() }))
  .default([]);
const reportSchema = z.object({
  language: z.enum(['python', 'javascript']),
  final: z.boolean(),
  cpuMs: z.number().default(0),
  rows: rowsSchema,
  maps: z.record(z.string(), z.string()).default({}),
});
const snapshotSchema = z.object({
  at: z.number(),
  rows: rowsSchema,
  heap: z.unknown().optional(),
  bufferBytes: z.number().default(0),
  buffers: rowsSchema,
});

export interface ReadOptions {
  readonly kind: Profile['kind'];
  readonly root: string;
  /** Where the standard profile file goes: a file or a folder. The default is Tracefix's state folder; null saves none. */
  readonly saveTo?: string | null;
  /** Compare the last two snapshots, in place of leaving out a warm-up. */
  readonly sinceLastSnapshot?: boolean;
}

interface ProcessProfile {
  readonly measured: readonly Measured[];
  readonly total: number;
  readonly held: number;
  readonly maps: SourceMaps;
  readonly file: string;
  readonly snapshots?: number;
}

/** The report of each process that has written one, by the start of its files' paths. */
export async function readReports(folder: string): Promise<Map<string, z.infer<typeof reportSchema>>> {
  const reports = new Map<string, z.infer<typeof reportSchema>>();
  for (const name of (await readdir(folder)).filter((each) => each.endsWith('.json'))) {
    const report = reportSchema.safeParse(parseJson(await textOrEmpty(path.join(folder, name)))).data;
    if (report) reports.set(path.join(folder, path.parse(name).name), report);
  }
  return reports;
}

async function readSnapshots(stem: string, root: string): Promise<Snapshot[]> {
  const records = (await textOrEmpty(`${stem}.jsonl`))
    .split('\n')
    .flatMap((line) => snapshotSchema.safeParse(parseJson(line)).data ?? []);
  return records.map(({ at, rows, heap, buffers, bufferBytes }) => {
    // Which buffers are still alive is not known, so their bytes are shared out among the lines that made any.
    const share = Math.min(1, bufferBytes / (sizeOf(buffers) || 1));
    return {
      at,
      rows: heap
        ? [...readHeapProfile(heap, root), ...buffers.map((row) => ({ ...row, amount: row.amount * share }))]
        : rows,
    };
  });
}

async function readProcess(
  stem: string,
  report: z.infer<typeof reportSchema>,
  options: ReadOptions,
): Promise<ProcessProfile> {
  const { language, cpuMs, rows, maps } = report;
  if (options.kind === 'memory') {
    const snapshots = await readSnapshots(stem, options.root);
    const measured = options.sinceLastSnapshot
      ? growthBetween(snapshots.at(-2)?.rows ?? [], snapshots.at(-1)?.rows ?? [])
      : growthAfterWarmUp(snapshots);
    const held = Math.max(0, ...snapshots.slice(-3).map((snapshot) => sizeOf(snapshot.rows)));
    const file = `${stem}.${language === 'python' ? 'tracemalloc' : 'heapprofile'}`;
    return {
      measured,
      total: sizeOf(measured),
      held,
      maps,
      file,
      snapshots: snapshots.filter((each) => sizeOf(each.rows) > 0).length,
    };
  }
  if (language === 'python') return { measured: rows, total: cpuMs, held: 0, maps, file: `${stem}.prof` };
  const file = `${stem}.cpuprofile`;
  const { measured, activeMs } = readCpuProfile(parseJson(await textOrEmpty(file)), options.root);
  // V8 samples by the clock on the wall, which also runs while other programs have the processor.
  const scale = Math.min(1, cpuMs / (activeMs || 1));
  return {
    measured: measured.map((row) => ({ ...row, amount: row.amount * scale })),
    total: activeMs * scale,
    held: 0,
    maps,
    file,
  };
}

/** Sums what the probes of every process wrote to `folder`, and saves the file of the one that ran most of the user's code. */
export async function readProfile(folder: string, options: ReadOptions): Promise<Profile> {
  const { kind, root, saveTo } = options;
  const processes = await Promise.all(
    [...(await readReports(folder))].map(([stem, report]) => readProcess(stem, report, options)),
  );
  const [main] = processes.toSorted((a, b) => sizeOf(b.measured) - sizeOf(a.measured) || b.held - a.held);
  if (!main) {
    const nextStep = 'Give a command that runs Python (without -I, -E or -S) or Node, and lets it exit by itself.';
    throw new TracefixError('nothing-measured', 'No Python or Node process was measured.', nextStep);
  }
  const sum = (read: (each: ProcessProfile) => number): number =>
    processes.reduce((total, each) => total + read(each), 0);
  const maps = Object.fromEntries(processes.flatMap((each) => Object.entries(each.maps)));
  const profile = await summarizeSamples(
    kind,
    processes.flatMap(({ measured }) => measured),
    sum(({ total }) => total),
    root,
    maps,
  );
  const exists = (await readdir(folder)).includes(path.basename(main.file));
  const savedFile = saveTo === null || !exists ? null : profileFile(path.extname(main.file).slice(1), saveTo);
  if (savedFile) await copyFile(main.file, savedFile);
  if (kind === 'cpu') return { ...profile, savedFile };
  const isBrief = !options.sinceLastSnapshot && (main.snapshots ?? 0) < 4 && profile.rows.length > 0;
  const note = isBrief ? ' The run was too short to leave out a warm-up, so this is all that it held at its end.' : '';
  return { ...profile, savedFile, held: Math.round(sum(({ held }) => held)), summary: profile.summary + note };
}
