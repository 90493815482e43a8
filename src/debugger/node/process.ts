import * as z from 'zod';
import type { BackendHost, Stop } from '../backend';
import type { Debuggee } from '../debuggee';
import type { Motion, PauseReason } from '../port';
import { late, Queue, withTimeLimit } from '../../system/waiting';
import { NodeBreakpoints } from './breakpoints';
import { logBinding } from './conditions';
import type { InspectorConnection } from './connection';
import { EntryBreakpoints } from './entry';
import { concernsUser, isUncaught, thrownBy } from './exceptions';
import { readPause, type FrameSource } from './frames';
import { evaluationSchema, pausedSchema, type Paused, type Send } from './protocol';
import { libraryPatterns, Scripts } from './scripts';
import { commands, LineStep } from './stepping';

interface ProcessHost extends Pick<BackendHost, 'breakpoints' | 'stopped'> {
  /** True until some process has stopped at the user's first line. */
  wantsEntry(): boolean;
}

const logSchema = z.object({ payload: z.string() });
const idleMs = 500;

/** One Node process. A command may have several: a test runner and its worker, say. */
export class NodeProcess implements FrameSource {
  readonly send: Send;
  readonly scripts: Scripts;
  readonly breakpoints: NodeBreakpoints;
  readonly builtIns = new Set<string>();
  /** Runs while the process, about to exit, can still be asked something. */
  beforeExit: (() => Promise<unknown>) | undefined;
  private readonly work = new Queue();
  private paused: Paused | undefined;
  private step: LineStep | undefined;
  private readonly entry: EntryBreakpoints;
  private onInterrupted: (() => void) | undefined;
  private isSkippingLibraries = false;
  private isWatchingExceptions = false;
  private lastUncaught: string | undefined;

  constructor(
    readonly pid: number,
    readonly connection: InspectorConnection,
    readonly debuggee: Debuggee,
    private readonly host: ProcessHost,
  ) {
    this.send = connection.send;
    this.scripts = new Scripts(debuggee.root);
    this.breakpoints = new NodeBreakpoints(this.send, this.scripts);
    this.entry = new EntryBreakpoints(this.send, this.scripts);
    connection.on('Debugger.scriptParsed', (event) => this.scripts.add(event));
    connection.on('Debugger.paused', (event) => {
      this.work.run(() => this.onPaused(pausedSchema.parse(event))).catch((error: unknown) => this.giveUp(error));
    });
    connection.on('Runtime.bindingCalled', (event) => debuggee.print(`${logSchema.parse(event).payload}\n`));
    connection.on('NodeRuntime.waitingForDisconnect', () => {
      const close = (): void => connection.close();
      Promise.resolve(this.beforeExit?.()).then(close, close);
    });
  }

  async start(): Promise<void> {
    const [names] = await Promise.all([
      this.send('Runtime.evaluate', { expression: 'Object.getOwnPropertyNames(globalThis)', returnByValue: true }),
      this.send('Runtime.enable'),
      this.send('Runtime.addBinding', { name: logBinding }),
      this.send('Debugger.enable'),
      this.send('NodeRuntime.notifyWhenWaitingForDisconnect', { enabled: true }),
    ]);
    for (const name of z.array(z.string()).parse(evaluationSchema.parse(names).result.value)) this.builtIns.add(name);
    await this.applyPlan();
    await this.send('Debugger.setInstrumentationBreakpoint', { instrumentation: 'beforeScriptExecution' });
    await this.send('Runtime.runIfWaitingForDebugger');
  }

  applyPlan(): Promise<void> {
    return this.work.run(() => this.setBreakpoints()).catch((error: unknown) => this.giveUp(error));
  }

  giveUp(error: unknown): Promise<void> {
    return this.debuggee.giveUp(error, this.connection.closed);
  }

  move(motion: Motion): Promise<void> {
    return this.work.run(async () => {
      this.step = motion === 'continue' ? undefined : new LineStep(motion, this.scripts, this.paused?.callFrames);
      this.paused = undefined;
      await this.skipLibraries(!this.isWatchingExceptions);
      await this.send(commands[motion]);
    });
  }

  async interrupt(): Promise<void> {
    const interrupted = new Promise<void>((resolve) => (this.onInterrupted = resolve));
    await this.send('Debugger.pause');
    // An idle process runs nothing to pause in, so it is given something.
    if ((await withTimeLimit(idleMs, interrupted)) === late)
      this.send('Runtime.evaluate', { expression: 'debugger' }).catch(() => undefined);
  }

  private async setBreakpoints(): Promise<void> {
    const plan = this.host.breakpoints.plan();
    await this.breakpoints.set(plan);
    const isWatching = plan.caught || plan.uncaught;
    if (isWatching !== this.isWatchingExceptions) {
      this.isWatchingExceptions = isWatching;
      await this.send('Debugger.setPauseOnExceptions', { state: isWatching ? 'all' : 'none' });
      await this.send('Debugger.setAsyncCallStackDepth', { maxDepth: isWatching ? 8 : 0 });
    }
    await this.skipLibraries(!isWatching);
  }

  /** V8 ignores what skipped code throws, a failed assertion included, so it cannot be skipped all the time. */
  private async skipLibraries(isSkipping: boolean): Promise<void> {
    if (isSkipping === this.isSkippingLibraries) return;
    this.isSkippingLibraries = isSkipping;
    await this.send('Debugger.setBlackboxPatterns', { patterns: isSkipping ? libraryPatterns : [] });
  }

  private async onPaused(paused: Paused): Promise<void> {
    if (paused.reason === 'instrumentation') return this.beforeScript(paused);
    const isEntry = this.entry.isHit(paused.hitBreakpoints);
    if (isEntry) await this.entry.clear();
    if (isEntry && this.host.wantsEntry()) return this.stop(paused, 'entry');
    const breakpointIds = this.breakpoints.idsOf(paused.hitBreakpoints);
    if (breakpointIds.length > 0) return this.stop(paused, 'breakpoint', { breakpointIds });
    const isException = paused.reason === 'exception' || paused.reason === 'promiseRejection';
    const caught = isException ? await this.wantedException(paused) : undefined;
    if (caught) return this.stop(paused, 'exception', caught);
    if (this.onInterrupted) return this.stop(paused, 'pause');
    if (this.step) return this.goOnStepping(paused, isException ? 'over' : this.step.next(paused.callFrames));
    // What is left is a `debugger` statement, or a request to pause that another stop has overtaken.
    const top = paused.callFrames[0];
    if (!isException && !isEntry && top && this.scripts.isOwn(top)) return this.stop(paused, 'breakpoint');
    await this.send(commands.continue);
  }

  private async goOnStepping(paused: Paused, next: Motion | undefined): Promise<void> {
    if (!next) return this.stop(paused, 'step');
    const [top, ...callers] = paused.callFrames;
    const isInLibrary = top !== undefined && this.scripts.get(top.location.scriptId)?.library === true;
    const hasOwnCaller = callers.some(this.scripts.isOwn);
    // Skipping the library would hide what it throws, so it is left instead, wherever there is a way out.
    const leaves = this.isWatchingExceptions && isInLibrary && hasOwnCaller;
    await this.skipLibraries(!this.isWatchingExceptions || (isInLibrary && !leaves && next !== 'continue'));
    await this.send(commands[leaves ? 'out' : next]);
  }

  /** New scripts have been compiled, and none of their code has run. */
  private async beforeScript({ callFrames: [top] }: Paused): Promise<void> {
    await this.breakpoints.set(this.host.breakpoints.plan());
    const isOwn = top && !this.scripts.get(top.location.scriptId)?.library;
    const scriptId = isOwn ? top.location.scriptId : this.scripts.newestOwn;
    if (scriptId && this.host.wantsEntry()) await this.entry.arm(scriptId);
    await this.send(commands.continue);
  }

  private async wantedException(paused: Paused): Promise<Pick<Stop, 'breakpointIds' | 'exception'> | undefined> {
    const exception = thrownBy(paused);
    if ([true, false].every((kind) => this.host.breakpoints.wanting(exception, kind).length === 0)) return undefined;
    const uncaught = await isUncaught(paused, this.scripts);
    // One error is thrown again by each `await` that it passes.
    const identity = JSON.stringify(paused.data?.description ?? exception);
    if (uncaught ? identity === this.lastUncaught : !concernsUser(paused, this.scripts)) return undefined;
    if (uncaught) this.lastUncaught = identity;
    const breakpointIds = this.host.breakpoints.wanting(exception, uncaught);
    return breakpointIds.length > 0 ? { breakpointIds, exception } : undefined;
  }

  private stop(paused: Paused, reason: PauseReason, details: Partial<Stop> = {}): void {
    this.paused = paused;
    this.step = undefined;
    this.onInterrupted?.();
    this.onInterrupted = undefined;
    const pause = readPause(this, paused.callFrames, reason === 'breakpoint');
    this.host.stopped({ ...pause, reason, breakpointIds: [], ...details });
  }
}
