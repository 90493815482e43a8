import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { textOrEmpty } from '../../files/read';
import { createRedactor } from '../../system/redaction';
import { remember } from '../../system/remember';
import { describePlace, hangReportOf } from './describe';
import { diagnose, type HangDiagnosis } from './diagnose';
import type { HangReport } from './hang-report';
import { readSourceFacts, type SourceFacts } from './source-facts';
import { longWaitMs, type ReadSource } from './stack-activity';
import { OutputPulse } from './output-pulse';
import { processActivityOf, type ProcessActivity } from './process-activity';
import { innermostOwn, describeSampledFrame, SampleLog, type SampledStack } from './samples';
import { superviseRun, withProbeFolder, type ProcessEnding, type RunHooks } from '../watched-run';

export interface HangWatch {
  /** The folder that holds the user's code in this run. */
  readonly root: string;
  readonly timeoutMs: number;
  readonly sampleIntervalMs?: number;
  /** How long a program that seems stuck, but might yet go on, is given. */
  readonly patienceMs?: number;
  /** Where it is known to get stuck, as `file:line` in the project. There it is given no extra time. */
  readonly expected?: string;
  /** The program's variables, whose secrets must stay out of the report. */
  readonly env?: NodeJS.ProcessEnv;
  readonly toOriginal?: (file: string) => string;
  readonly onProgress?: (message: string) => void;
}

/** The samples of this long decide. */
const windowMs = 2000;
const leastSamples = 3;
const lookEveryMs = 250;

interface Look {
  readonly diagnosis: HangDiagnosis;
  readonly processes: readonly ProcessActivity[];
}

class Watcher {
  readonly log: SampleLog;
  readonly pulse = new OutputPulse();
  private hasWarned = false;
  private readonly sources = new Map<string, Promise<SourceFacts>>();

  constructor(
    folder: string,
    private readonly options: HangWatch,
  ) {
    this.log = new SampleLog(folder, options.root);
  }

  readonly readSource: ReadSource = (file) =>
    remember(this.sources, file, async () =>
      readSourceFacts(file, await textOrEmpty(path.resolve(this.options.root, file))),
    );

  /** Judges the samples from `from` to `until`. Undefined when there are too few. */
  async look(from: number, until: number): Promise<Look | undefined> {
    const all = [...this.log.processes.values()];
    const windows = all
      .map((samples) => samples.filter(({ at }) => from <= at && at <= until))
      .filter((samples) => samples.length > 0);
    const enough = windows.filter((samples) => samples.length >= (samples.at(-1)?.isDump ? 1 : leastSamples));
    if (enough.length === 0) return undefined;
    const processes = await Promise.all(enough.map((samples) => processActivityOf(samples, this.readSource)));
    // A process that starts or ends is progress too.
    const seen = enough.length < windows.length ? processes.map((each) => ({ ...each, advancing: true })) : processes;
    return { processes, diagnosis: diagnose(seen, this.pulse.lastNewsAt > from) };
  }

  /** Resolves once the program has been stuck in one place for long enough. */
  async untilStuck(ended: AbortSignal): Promise<Look> {
    const spanMs = Math.max(windowMs, 4 * (this.options.sampleIntervalMs ?? 0));
    let streak = { place: '', since: Date.now() };
    for (const startedAt = Date.now(); ;) {
      await sleep(lookEveryMs, undefined, { signal: ended });
      await this.log.update();
      const now = Date.now();
      const look = now - startedAt > spanMs ? await this.look(now - spanMs, now) : undefined;
      const place = look ? stuckPlace(look.diagnosis) : '';
      if (place !== streak.place || !look || !place) streak = { place, since: now };
      else if (this.hasWaitedEnough(look.diagnosis, now - streak.since, spanMs)) return look;
    }
  }

  /** Tells the user once, if the wait goes on. */
  private hasWaitedEnough(diagnosis: HangDiagnosis, stuckMs: number, spanMs: number): boolean {
    const { patienceMs = longWaitMs, expected, toOriginal = String, onProgress, root } = this.options;
    if (diagnosis.certain || toOriginal(stuckPlace(diagnosis)) === expected) return stuckMs >= windowMs / 4;
    const holder = holderOf(diagnosis);
    // What a child that is neither Python nor Node does cannot be seen, so it gets the whole time limit.
    if (holder ? diagnosis.stuck[0]?.blocker === 'child' : !diagnosis.serving) return false;
    if (stuckMs >= patienceMs - spanMs) return true;
    if (holder && !this.hasWarned && stuckMs > windowMs) {
      this.hasWarned = true;
      const place = describePlace(innermostOwn(holder), root);
      onProgress?.(`It seems stuck at ${place}. Watching for up to ${patienceMs / 1000} s in case it goes on.`);
    }
    return false;
  }
}

const holderOf = ({ stuck, handle }: HangDiagnosis): SampledStack | HangDiagnosis['handle'] =>
  stuck[0]?.stack ?? handle;

/** Empty for a program that is getting on. */
function stuckPlace(diagnosis: HangDiagnosis): string {
  const holder = holderOf(diagnosis);
  return diagnosis.kind === 'progressing' ? '' : holder ? describeSampledFrame(innermostOwn(holder)) : 'idle';
}

const unseen = { location: null, threads: [], handles: [], failure: null } as const;

function finishedReport({ exitCode }: ProcessEnding, abandoned: string | undefined): HangReport {
  const status = exitCode === null ? 'was ended by a signal' : `finished with exit status ${exitCode}`;
  const note = abandoned ? ` It left an await at ${abandoned} behind, whose promise never settled.` : '';
  return {
    ...unseen,
    hung: false,
    kind: 'finished',
    abandoned,
    summary: `The program is not hung: it ${status}.${note}`,
  };
}

function unsampledReport(prints: boolean): HangReport {
  const advice = 'No stack could be sampled: that needs Python or Node, a second or two, and no -I, -E or -S.';
  const seen = prints ? 'was still printing at the time limit' : 'was silent and did not end within the time limit';
  return { ...unseen, hung: !prints, kind: prints ? 'progressing' : 'wait', summary: `The program ${seen}. ${advice}` };
}

/** Samples the run that `start` makes, and stops it once it is stuck. */
export function watchForHang<Run extends ProcessEnding>(
  options: HangWatch,
  start: (hooks: RunHooks) => Promise<Run>,
): Promise<{ report: HangReport; run: Run }> {
  const { root, timeoutMs, toOriginal = String } = options;
  return withProbeFolder('hang', root, async (folder, variables) => {
    const watcher = new Watcher(folder, options);
    const intervalMs = Math.max(20, Math.min(options.sampleIntervalMs ?? 150, timeoutMs / 16));
    const env = { ...variables, TRACEFIX_WATCH_INTERVAL_MS: String(intervalMs) };
    const startedAt = Date.now();
    const [run, stuck] = await superviseRun(
      (stop) => start({ env, folder, stop, onOutput: (text) => watcher.pulse.push(text) }),
      (ended) => watcher.untilStuck(ended),
    );
    await watcher.log.update();
    const { abandoned } = watcher.log;
    if (!run.timedOut) return { run, report: finishedReport(run, abandoned && describePlace(abandoned, root)) };

    const until = Math.min(Date.now(), startedAt + timeoutMs);
    const from = until - Math.min(timeoutMs / 2, 10_000);
    const look = stuck ?? (await watcher.look(from, until));
    if (!look) return { run, report: unsampledReport(watcher.pulse.lastNewsAt > from) };
    const redactor = await createRedactor({ root, env: options.env });
    const redact = (text: string): string => redactor.redactValue(text);
    const wording = { root, toOriginal, readSource: watcher.readSource, redact };
    return { run, report: await hangReportOf(look.diagnosis, look.processes, wording) };
  });
}
