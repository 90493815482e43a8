import path from 'node:path';
import * as z from 'zod';
import { probePath } from '../../system/assets';
import { realPathOf } from '../../system/files';
import type { Backend, BackendHost } from '../backend';
import type { DapConnection } from '../dap/connection';
import { readFrames, type DapReader } from '../dap/frames';
import type { Debuggee } from '../debuggee';
import { evaluationTimedOut, programEnded } from '../errors';
import type { Motion, PauseReason, Thrown } from '../port';
import { late, Queue, withTimeLimit } from '../../system/waiting';
import { PythonBreakpoints, pythonCondition } from './breakpoints';
import { launchPython, probeCall } from './launch';
import { PythonMeasures } from './measures';

const stoppedSchema = z.object({ reason: z.string(), threadId: z.number() });
const processSchema = z.object({ systemProcessId: z.number() });
const exceptionSchema = z.object({
  exceptionId: z.string(),
  description: z.string().nullish(),
  breakMode: z.string().nullish(),
});

const commands: Record<Motion, string> = { continue: 'continue', over: 'next', into: 'stepIn', out: 'stepOut' };
const reasons: Record<string, PauseReason> = {
  entry: 'entry',
  step: 'step',
  exception: 'exception',
  breakpoint: 'breakpoint',
  'function breakpoint': 'breakpoint',
};
/** Python raises these to steer, not because something went wrong. */
const controlFlow = /^(?:SystemExit|StopIteration|StopAsyncIteration|GeneratorExit)$/;
const interruptMs = 5000;
const retryMs = 500;

/** Drives debugpy over DAP. It runs inside the program, so there is no adapter process. */
export class PythonBackend implements Backend {
  pid: number | undefined;
  readonly measures: PythonMeasures;
  readonly conditionOf = pythonCondition;
  private connection: DapConnection | undefined;
  private readonly reader: DapReader = {
    request: (command, args) => this.connection?.request(command, args) ?? Promise.reject(programEnded()),
    bounded: (reply, timeoutMs) => this.bounded(reply, timeoutMs),
    file: (file) => realPathOf(file) ?? file,
  };
  private readonly breakpoints = new PythonBreakpoints((command, args) => this.reader.request(command, args));
  private readonly stops = new Queue();
  private threadId = 0;
  private motion: Motion = 'continue';
  private isPaused = false;
  /** debugpy stops again in each frame that an exception passes through. */
  private lastCaught: { text: string; depth: number } | undefined;

  constructor(
    private readonly debuggee: Debuggee,
    private readonly host: BackendHost,
    debugpyFolders: readonly string[],
  ) {
    this.measures = new PythonMeasures(debuggee.folder.path, debuggee.root, (expression) =>
      this.runInAnyThread(expression),
    );
    this.start(debugpyFolders).catch((error: unknown) => debuggee.giveUp(error));
  }

  async move(motion: Motion): Promise<void> {
    this.motion = motion;
    this.isPaused = false;
    await this.reader.request(commands[motion], { threadId: this.threadId });
  }

  async interrupt(): Promise<void> {
    await this.reader.request('pause', { threadId: '*' });
  }

  applyPlan(): Promise<void> {
    return this.breakpoints.set(this.host.breakpoints.plan());
  }

  canStopAt(id: string): boolean {
    return !this.breakpoints.unverified.has(id);
  }

  close(): void {
    this.connection?.close();
  }

  private async start(debugpyFolders: readonly string[]): Promise<void> {
    const connection = await launchPython(this.debuggee, debugpyFolders);
    this.connection = connection;
    connection.onEvent = (event, body) => {
      if (event === 'process') this.pid = processSchema.safeParse(body).data?.systemProcessId;
      if (event === 'stopped')
        this.stops.run(() => this.onStopped(body)).catch((error: unknown) => this.debuggee.giveUp(error));
    };
    await connection.request('initialize', { adapterID: 'tracefix', pathFormat: 'path', linesStartAt1: true });
    await connection.request('launch', {
      stopOnEntry: true,
      justMyCode: true,
      rules: [{ path: path.join(probePath(''), '**'), include: false }],
      variablePresentation: { all: 'inline', special: 'hide' },
    });
    await connection.request('configurationDone');
  }

  private async onStopped(body: unknown): Promise<void> {
    const { reason, threadId } = stoppedSchema.parse(body);
    if (this.isPaused) return;
    this.threadId = threadId;
    const frames = await readFrames(this.reader, threadId);
    let breakpointIds: string[] = [];
    let exception: Thrown | undefined;
    if (reason === 'exception') {
      const info = exceptionSchema.parse(await this.reader.request('exceptionInfo', { threadId }));
      exception = { type: info.exceptionId.split(/\s/)[0] ?? '', message: (info.description ?? '').slice(0, 2000) };
      const isUncaught = info.breakMode === 'unhandled';
      const caught = { text: JSON.stringify(exception), depth: frames.length };
      const isRepeat = !isUncaught && this.lastCaught?.text === caught.text && caught.depth < this.lastCaught.depth;
      this.lastCaught = caught;
      if (!isRepeat && !controlFlow.test(exception.type))
        breakpointIds = this.host.breakpoints.wanting(exception, isUncaught);
      // A step that met an unwanted exception has lost its goal, and ends here.
      if (breakpointIds.length === 0 && (this.motion === 'continue' || isUncaught)) return this.move('continue');
    } else if (reason.endsWith('breakpoint') && frames[0]) {
      breakpointIds = this.breakpoints.idsAt(frames[0], reason !== 'breakpoint');
    }
    this.isPaused = true;
    this.host.stopped({ reason: reasons[reason] ?? 'pause', frames, breakpointIds, exception });
  }

  /** Works while the program runs, too. */
  private runInAnyThread(expression: string): Promise<unknown> {
    return this.reader.request('evaluate', { expression, context: 'watch' });
  }

  private async bounded(reply: Promise<unknown>, timeoutMs: number): Promise<unknown> {
    const result = await withTimeLimit(timeoutMs, reply);
    if (result !== late) return result;
    const answered = reply.catch(() => undefined);
    // More than once, since the evaluation may not have begun yet, or may go on to something else that is endless.
    for (let waitedMs = 0; waitedMs < interruptMs; waitedMs += retryMs) {
      this.runInAnyThread(probeCall('interrupts', 'interrupt')).catch(() => undefined);
      if ((await withTimeLimit(retryMs, answered)) !== late) throw evaluationTimedOut(timeoutMs);
    }
    // Either the thread waits in native code and has not begun to evaluate, or the evaluation holds the whole interpreter.
    if ((await withTimeLimit(interruptMs, this.runInAnyThread('0'))) !== late)
      throw evaluationTimedOut(timeoutMs, ' The thread is waiting in native code, where it cannot be inspected.');
    return this.debuggee.abandonEvaluation(timeoutMs);
  }
}
