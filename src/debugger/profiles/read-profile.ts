import { existsSync } from 'node:fs';
import { copyFile, readdir } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { textOrEmpty } from '../../files/read';
import { TracefixError } from '../../system/errors';
import { parseJson } from '../../system/json';
import type { Profile } from '../../system/profile';
import { growthAfterWarmUp, growthBetween, leastSnapshots, type MemorySnapshot } from './growth';
import { profileFile } from './profile-files';
import { totalAmount, summarizeSamples, type Measured } from './rows';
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

type ProbeReport = z.infer<typeof reportSchema>;

interface ProcessProfile {
  readonly measured: readonly Measured[];
  readonly total: number;
  /** The standard profile file, which a process that was killed may not have written. */
  readonly file: string;
  /** For memory: the bytes held at the end, and whether the run was too short to have a warm-up. */
  readonly held?: number;
  readonly isBrief?: boolean;
}

/** The report of each process that has written one, by the start of its files' paths. */
export async function readReports(folder: string): Promise<Map<string, ProbeReport>> {
  const reports = new Map<string, ProbeReport>();
  for (const name of (await readdir(folder)).filter((each) => each.endsWith('.json'))) {
    const report = reportSchema.safeParse(parseJson(await textOrEmpty(path.join(folder, name)))).data;
    if (report) reports.set(path.join(folder, path.parse(name).name), report);
  }
  return reports;
}

const scaled = (rows: readonly Measured[], share: number): Measured[] =>
  rows.map((row) => ({ ...row, amount: row.amount * share }));

async function readSnapshots(stem: string, root: string): Promise<MemorySnapshot[]> {
  const records = (await textOrEmpty(`${stem}.jsonl`))
    .split('\n')
    .flatMap((line) => snapshotSchema.safeParse(parseJson(line)).data ?? []);
  return records.map(({ at, rows, heap, buffers, bufferBytes }) => {
    // Which buffers are still alive is not known, so their bytes are shared out among the lines that made any.
    const share = Math.min(1, bufferBytes / (totalAmount(buffers) || 1));
    return { at, rows: heap ? [...readHeapProfile(heap, root), ...scaled(buffers, share)] : rows };
  });
}

async function readMemory(stem: string, { language }: ProbeReport, options: ReadOptions): Promise<ProcessProfile> {
  const snapshots = await readSnapshots(stem, options.root);
  const sizes = snapshots.map(({ rows }) => totalAmount(rows));
  const measured = options.sinceLastSnapshot
    ? growthBetween(snapshots.at(-2)?.rows ?? [], snapshots.at(-1)?.rows ?? [])
    : growthAfterWarmUp(snapshots);
  return {
    measured,
    total: totalAmount(measured),
    file: `${stem}.${language === 'python' ? 'tracemalloc' : 'heapprofile'}`,
    held: Math.max(0, ...sizes.slice(-3)),
    isBrief: !options.sinceLastSnapshot && sizes.filter((size) => size > 0).length < leastSnapshots,
  };
}

async function readCpu(
  stem: string,
  { language, cpuMs, rows }: ProbeReport,
  { root }: ReadOptions,
): Promise<ProcessProfile> {
  if (language === 'python') return { measured: rows, total: cpuMs, file: `${stem}.prof` };
  const file = `${stem}.cpuprofile`;
  const { measured, activeMs } = readCpuProfile(parseJson(await textOrEmpty(file)), root);
  // V8 samples by the clock on the wall, which also runs while other programs have the processor.
  const share = Math.min(1, cpuMs / (activeMs || 1));
  return { measured: scaled(measured, share), total: activeMs * share, file };
}

/** Sums what the probes of every process wrote to `folder`, and saves the file of the one that ran most of the user's code. */
export async function readProfile(folder: string, options: ReadOptions): Promise<Profile> {
  const { kind, root, saveTo } = options;
  const reports = [...(await readReports(folder))];
  const read = kind === 'cpu' ? readCpu : readMemory;
  const processes = await Promise.all(reports.map(([stem, report]) => read(stem, report, options)));
  const [main] = processes.toSorted(
    (a, b) => totalAmount(b.measured) - totalAmount(a.measured) || (b.held ?? 0) - (a.held ?? 0),
  );
  if (!main) {
    const nextStep = 'Give a command that runs Python (without -I, -E or -S) or Node, and lets it exit by itself.';
    throw new TracefixError('nothing-measured', 'No Python or Node process was measured.', nextStep);
  }
  const sum = (key: 'total' | 'held'): number => processes.reduce((total, each) => total + (each[key] ?? 0), 0);
  const measured = processes.flatMap((each) => each.measured);
  const maps = Object.fromEntries(reports.flatMap(([, report]) => Object.entries(report.maps)));
  const profile = await summarizeSamples(kind, measured, sum('total'), root, maps);
  const savedFile =
    saveTo !== null && existsSync(main.file) ? profileFile(path.extname(main.file).slice(1), saveTo) : null;
  if (savedFile) await copyFile(main.file, savedFile);
  if (kind === 'cpu') return { ...profile, savedFile };
  const isBrief = main.isBrief && profile.rows.length > 0;
  const note = isBrief ? ' The run was too short to leave out a warm-up, so this is all that it held at its end.' : '';
  return { ...profile, savedFile, held: Math.round(sum('held')), summary: profile.summary + note };
}
