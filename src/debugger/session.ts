import { TracefixError } from '../system/errors';
import type { Profile } from '../system/profile';
import type { Backend, BackendHost, Stop } from './backend';
import { Breakpoints } from './breakpoints';
import type { Debuggee, Ending } from './debuggee';
import { notPaused, programEnded } from './errors';
import { Inspection } from './inspection';
import type { PerformanceMetrics } from './measures';
import type {
  Breakpoint,
  BreakpointRequest,
  DebugLanguage,
  DebugStatus,
  HitCondition,
  Motion,
  WaitOptions,
  WatchExpression,
} from './port';
import { Queue, withTimeLimit } from '../system/waiting';
import { Watches } from './watches';

const defaultWaitMs = 30_000;

/**
 * A program that Tracefix started and controls. This is what is the same for every language: the state, the breakpoints
 * and the watches. Bad input is a `TracefixError`.
 */
export class DebugSession extends Inspection {
  declare readonly language: DebugLanguage;
  private readonly backend: Backend;
  private readonly points: Breakpoints;
  private readonly watched = new Watches(this);
  private readonly changes = new Queue();
  private stopAt: Stop | undefined;
  private ending: Ending | undefined;
  private entryFiles: string[] | undefined;
  private isProfiling = false;
  private wake = (): void => undefined;
  /** Resolves when the program next stands still, with its watches read, or has ended. */
  private settled = new Promise<void>((resolve) => (this.wake = resolve));

  constructor(
    language: DebugLanguage,
    private readonly debuggee: Debuggee,
    connect: (host: BackendHost) => Backend,
  ) {
    super(language, () => this.requirePause());
    this.points = new Breakpoints(language, { cwd: debuggee.recipe.cwd, root: debuggee.root });
    this.backend = connect({
      stopped: (stop) => this.onStop(stop),
      resumed: () => this.onResume(),
      breakpoints: this.points,
    });
    void debuggee.ended.then((ending) => {
      this.ending = ending;
      this.backend.close();
      this.wake();
    });
  }

  get pid(): number | undefined {
    return this.backend.pid;
  }

  status(): DebugStatus {
    if (this.ending) return { state: 'terminated', exitCode: this.ending.exitCode, reason: this.ending.reason };
    if (!this.stopAt) return { state: 'running' };
    const { reason, breakpointIds, exception } = this.stopAt;
    const frame = this.selectedFrame(this.stopAt);
    const location = frame && { file: frame.file, line: frame.line, column: frame.column, function: frame.function };
    return { state: 'paused', reason, location: location ?? null, breakpointIds, ...(exception && { exception }) };
  }

  async waitForStop({ waitMs = defaultWaitMs, signal }: WaitOptions = {}): Promise<DebugStatus> {
    await withTimeLimit(waitMs, this.settled, signal);
    return this.status();
  }

  /** Runs to the next stop. On a running program, `continue` only waits. */
  async resume(motion: Motion, options?: WaitOptions): Promise<DebugStatus> {
    await this.changes.run(async () => {
      if (motion === 'continue' && !this.stopAt && !this.ending) return;
      const stop = this.requirePause();
      await this.settled;
      const breakpointIds = stop.reason === 'entry' ? await this.hitsAtEntry(stop) : [];
      this.requirePause();
      this.onResume();
      if (motion === 'continue' && breakpointIds.length > 0)
        this.onStop({ ...stop, reason: 'breakpoint', breakpointIds });
      else await this.backend.move(motion).catch(unlessEnded);
    });
    return this.waitForStop(options);
  }

  async pause(options?: WaitOptions): Promise<DebugStatus> {
    await this.changes.run(async () => {
      this.requireAlive();
      if (!this.stopAt) await this.backend.interrupt().catch(unlessEnded);
    });
    return this.waitForStop(options);
  }

  /** What the program and its logpoints have printed since the last call. */
  takeOutput(): string {
    return this.debuggee.takeOutput();
  }

  async addBreakpoint(request: BreakpointRequest): Promise<Breakpoint> {
    return this.describe(await this.changeBreakpoints(() => this.points.add(request, this.entryFiles ?? [])));
  }

  async changeBreakpoint(id: string, change: { enabled?: boolean; hitCondition?: HitCondition }): Promise<Breakpoint> {
    await this.changeBreakpoints(() => this.points.change(id, change));
    return this.describe(id);
  }

  removeBreakpoint(id: string): Promise<void> {
    return this.changeBreakpoints(() => this.points.remove(id));
  }

  breakpoints(): Breakpoint[] {
    return this.points.ids().map((id) => this.describe(id));
  }

  async addWatch(expression: string): Promise<WatchExpression> {
    this.requireAlive();
    return this.watched.add(expression);
  }

  removeWatch(id: string): void {
    this.watched.remove(id);
  }

  async watches(): Promise<WatchExpression[]> {
    this.requirePause();
    await this.settled;
    return this.watched.list();
  }

  async startCpuProfile(): Promise<void> {
    this.requireAlive();
    if (this.isProfiling) throw new TracefixError('profiling', 'A CPU profile is already running.', 'Stop it first.');
    await this.backend.measures.startCpuProfile();
    this.isProfiling = true;
  }

  /** Works after the program has ended, too. */
  async stopCpuProfile(): Promise<Profile> {
    if (!this.isProfiling) throw new TracefixError('not-profiling', 'No CPU profile is running.', 'Start one first.');
    this.isProfiling = false;
    return this.backend.measures.stopCpuProfile();
  }

  /** From the second snapshot on, the rows are what grew since the one before. */
  async takeHeapSnapshot(): Promise<Profile> {
    this.requireAlive();
    return this.backend.measures.takeHeapSnapshot();
  }

  async metrics(): Promise<PerformanceMetrics> {
    this.requireAlive();
    return this.backend.measures.metrics();
  }

  /** Ends the program with its whole tree. It never fails, and may be called again. */
  async stop(): Promise<void> {
    await this.debuggee.end('The session was stopped.');
    this.backend.close();
  }

  private onResume(): void {
    if (this.ending) return;
    this.stopAt = undefined;
    this.settled = new Promise((resolve) => (this.wake = resolve));
  }

  private onStop(stop: Stop): void {
    this.stopAt = stop;
    this.entryFiles ??= stop.frames.slice(0, 1).map(({ file }) => file);
    for (const id of stop.breakpointIds) this.points.countHit(id);
    const { wake } = this;
    this.watched.refresh().then(wake, wake);
  }

  /** The program already stands at its first line when a breakpoint is set there, and would run past it. */
  private async hitsAtEntry({ frames: [frame] }: Stop): Promise<string[]> {
    const ids: string[] = [];
    for (const { file, line, trigger } of this.points.plan().lines) {
      if (file !== frame?.file || line !== frame.line) continue;
      const { value } = await frame.evaluate(this.backend.conditionOf([trigger]), defaultWaitMs);
      if (value.toLowerCase() === 'true') ids.push(trigger.id);
    }
    return ids;
  }

  private changeBreakpoints<Result>(change: () => Result | Promise<Result>): Promise<Result> {
    return this.changes.run(async () => {
      this.requireAlive();
      const result = await change();
      await this.backend.applyPlan();
      return result;
    });
  }

  private describe(id: string): Breakpoint {
    return this.points.describe(id, this.backend.canStopAt(id));
  }

  private requireAlive(): void {
    if (this.ending) throw programEnded(this.ending.reason);
  }

  private requirePause(): Stop {
    this.requireAlive();
    if (!this.stopAt) throw notPaused();
    return this.stopAt;
  }
}

/** A program may end before it has answered the request that set it going. */
function unlessEnded(error: unknown): void {
  if (!(error instanceof TracefixError && error.code === 'program-ended')) throw error;
}
