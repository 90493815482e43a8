import { readFile, writeFile } from 'node:fs/promises';
import { namesIn } from '../../files/read';
import { writeOverlay } from '../../patch/write-copy';
import type { CopyRun } from '../../run/copy-run';
import type { RunSpec } from '../../run/copy-runner';
import { parseJson } from '../../system/json';
import type { RanCandidate } from '../checks/candidate';
import type { MarkedSide } from './scope';
import { callSchema, isAlike, callKey, outcomeSchema, type RecordedCall, type CallOutcome } from './values';
import path from 'node:path';
import * as z from 'zod';

export interface Recorded {
  readonly call: RecordedCall;
  readonly outcome: CallOutcome;
}

/** What the probes saw of one run with marked files. */
export interface MarkedRun {
  readonly run: CopyRun;
  readonly calls: readonly Recorded[];
  /** By the call's key. One that came out in two ways is left out. */
  readonly replays: ReadonlyMap<string, CallOutcome>;
  /** The steps that the run or a replay reached. */
  readonly reached: ReadonlySet<number>;
}

const eventSchema = z.union([
  z.object({ replayed: z.number(), outcomes: z.array(outcomeSchema) }),
  z.object({ call: callSchema, outcome: outcomeSchema }),
  z.object({ reached: z.number() }),
]);
/** A marked run may take so many times as long as the plain one, and so much more for its replays. */
const allowance = { factor: 3, ms: 5000 };

async function readEvents(reports: string): Promise<z.infer<typeof eventSchema>[]> {
  const names = (await namesIn(reports)).filter((name) => name.startsWith('calls-'));
  const texts = await Promise.all(names.map((name) => readFile(path.join(reports, name), 'utf8')));
  const lines = texts.flatMap((text) => text.split('\n'));
  // The run may have been ended in the middle of a line.
  return lines.flatMap((line) => eventSchema.safeParse(parseJson(line)).data ?? []);
}

/** Runs a plan with one side's marked files in the copy, and has the probes replay `asked` at its end. */
export async function runMarked(
  { runner, after, reproduction, signal }: Pick<RanCandidate, 'runner' | 'after' | 'reproduction' | 'signal'>,
  plan: RunSpec,
  side: MarkedSide,
  asked: readonly RecordedCall[] = [],
  extraProbes: readonly string[] = [],
): Promise<MarkedRun> {
  await writeFile(path.join(runner.copy.folder, 'calls.json'), JSON.stringify(asked));
  const plainMs = Math.max(after.durationMs, reproduction.run.durationMs);
  const timeoutMs = Math.round(Math.min(runner.timeoutMs, allowance.factor * plainMs + allowance.ms));
  const tamper = (root: string): Promise<void> => writeOverlay(root, side.files, runner.project.encodings);
  for (const file of side.files.keys()) runner.copy.markStale(file);
  const run = await runner.run({ ...plan, timeoutMs, tamper, probes: [...extraProbes, 'calls'] }, signal);
  for (const file of side.files.keys()) runner.copy.markStale(file);

  const events = await readEvents(runner.reports);
  const reached = new Set(events.flatMap((event) => ('reached' in event ? event.reached : [])));
  const [replays, unsteady] = [new Map<string, CallOutcome>(), new Set<string>()];
  for (const { replayed, outcomes } of events.filter((event) => 'replayed' in event)) {
    const call = asked[replayed];
    if (!call) continue;
    const key = callKey(call);
    for (const outcome of outcomes) {
      for (const step of outcome.steps ?? []) reached.add(step);
      const first = replays.get(key) ?? outcome;
      replays.set(key, first);
      if (!isAlike(first, outcome)) unsteady.add(key);
    }
  }
  for (const key of unsteady) replays.delete(key);
  return { run, calls: events.filter((event) => 'call' in event), replays, reached };
}
