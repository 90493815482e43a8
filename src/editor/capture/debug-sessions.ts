import type * as vscode from 'vscode';
import * as z from 'zod';
import type { Failure } from '../../failures';
import { recordingDebugType } from '../ids';
import type { Capture, Run } from '../inbox/capture';
import type { Inbox } from '../inbox/inbox';
import { debugSessionRerun } from '../recipes/debug-session';
import { launchEnvironment, launchLanguage } from '../recipes/launch-configuration';
import { whyNotRerun } from '../recipes/rerun-policy';
import { requestFromFrames, withRequest } from '../recipes/server';
import { realPath } from '../real-path';
import { OutputWatcher } from './output-watcher';
import { readPausedException } from './paused-exception';
import { launchOf, type RecordedLaunches } from './recorded-launches';
import type { RecordedServer } from './recorded-server';

const eventSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('output'), body: z.object({ output: z.string(), category: z.string().optional() }) }),
  z.object({ event: z.literal('stopped'), body: z.object({ reason: z.literal('exception'), threadId: z.number() }) }),
  z.object({ event: z.literal('exited'), body: z.object({ exitCode: z.number() }) }),
  z.object({ event: z.literal('terminated') }),
]);
const requestSchema = z.discriminatedUnion('command', [
  z.object({ command: z.enum(['disconnect', 'terminate']) }),
  z.object({
    command: z.literal('setExceptionBreakpoints'),
    arguments: z.object({
      filters: z.array(z.string()),
      filterOptions: z.array(z.object({ filterId: z.string() })).optional(),
    }),
  }),
]);

const serverFrame = /[>:]\/?(?:_http_server|net|internal\/http2\/core)$|node_modules[\\/](?:express|fastify|koa)[\\/]/;

/** One launch: a root session and, with js-debug, the child sessions that do the running. */
class DebugRun implements Run {
  readonly commandKey: string;
  readonly muteKey: string;
  endedAt: number | undefined;
  private readonly output = new OutputWatcher((failure) => void this.printed(failure));
  /** Pauses whose exception has yet to be printed. */
  private readonly pauses: Promise<Failure | undefined>[] = [];
  private failed = false;
  private hasReported = false;
  private terminated = false;
  private stoppedByUser = false;
  private pausesOnCaught = false;

  constructor(
    private readonly root: vscode.DebugSession,
    private readonly inbox: Inbox,
    private readonly isRunning: (commandKey: string) => boolean,
    private readonly server: RecordedServer | undefined,
  ) {
    const { name, program, module } = root.configuration as Record<string, unknown>;
    this.commandKey = JSON.stringify([root.workspaceFolder?.uri.fsPath, name, program, module]);
    this.muteKey = this.commandKey;
  }

  onEvent(session: vscode.DebugSession, event: z.infer<typeof eventSchema>): void {
    if (event.event === 'terminated') this.terminated = true;
    else if (event.event === 'exited') this.failed ||= event.body.exitCode !== 0;
    else if (event.event === 'stopped') this.pauses.push(this.paused(session, event.body.threadId));
    else if (event.body.category !== 'telemetry') {
      // js-debug sends no `exited` event.
      this.failed ||= /^Process exited with code [1-9]/.test(event.body.output);
      void this.output.write(event.body.output);
    }
  }

  onRequest(request: z.infer<typeof requestSchema>): void {
    if (request.command !== 'setExceptionBreakpoints') this.stoppedByUser ||= !this.terminated;
    else {
      const { filters, filterOptions = [] } = request.arguments;
      this.pausesOnCaught = [...filters, ...filterOptions.map(({ filterId }) => filterId)].includes('all');
    }
  }

  async end(): Promise<void> {
    this.endedAt = Date.now();
    await this.output.end();
    await Promise.all(this.pauses);
    // A run that was stopped early, or that failed where nobody could read it, says nothing of the earlier ones.
    const hasCrashed = this.failed && this.hasReported;
    if (hasCrashed || (!this.failed && !this.stoppedByUser)) this.inbox.runSettled(this);
  }

  private async paused(session: vscode.DebugSession, threadId: number): Promise<Failure | undefined> {
    const language = launchLanguage(session.type) ?? 'unknown';
    // This fails when the user resumes at once. The printed traceback is then the only report.
    const paused = await readPausedException(session, threadId, language).catch(() => undefined);
    if (!paused || paused.failure.type === 'SystemExit') return undefined;
    const { failure, values, breakMode } = paused;
    const onMainThread = failure.frames.some((frame) => frame.function === '<module>');
    const fatal = language === 'javascript' ? !this.pausesOnCaught : breakMode === 'unhandled' && onMainThread;
    // A paused server still holds its port.
    const isServer = failure.frames.some(({ file }) => serverFrame.test(file));
    this.failed ||= fatal;
    this.hasReported = true;
    this.inbox.add({ ...this.capture(failure, fatal && !isServer), values });
    return failure;
  }

  private async printed(failure: Failure): Promise<void> {
    const shortType = ({ type }: Failure): string | undefined => type?.split('.').at(-1);
    for (const pause of [...this.pauses]) {
      const paused = await pause;
      if (!paused || shortType(paused) !== shortType(failure) || paused.location?.line !== failure.location?.line)
        continue;
      void this.pauses.splice(this.pauses.indexOf(pause), 1);
      return;
    }
    this.hasReported = true;
    this.inbox.add(this.capture(failure, false));
  }

  /** `fatal` is a pause that the program will not survive, so it no longer counts as running. */
  private capture(failure: Failure, fatal: boolean): Capture {
    const { name, cwd, url } = this.root.configuration as Record<string, unknown>;
    const seenAt = Date.now();
    const rerun: Capture['rerun'] = async () => {
      const rerunnable = await debugSessionRerun(this.root);
      const alive = !(fatal && this.endedAt === undefined) && this.isRunning(this.commandKey);
      const isServing = alive || this.server?.recorder.isServing === true;
      const request = this.server?.requestAt(seenAt) ?? requestFromFrames(failure, !isServing);
      if (request && failure.test === undefined) return withRequest(rerunnable, request);
      const reason = whyNotRerun(
        '',
        failure,
        alive ? 'running' : this.stoppedByUser && !fatal ? 'interrupted' : 'ended',
      );
      return reason && rerunnable.recipe ? { recipe: null, reason } : rerunnable;
    };
    const launch = launchOf(this.root.configuration);
    const folder = typeof cwd === 'string' ? cwd : this.root.workspaceFolder?.uri.fsPath;
    return {
      failure,
      source: 'debugger',
      label: `Debug: ${String(name)}`,
      run: this,
      env: launch && launchEnvironment(launch, this.root.workspaceFolder?.uri.fsPath ?? ''),
      startedBy: { kind: 'launch', name: String(name), envFile: launch?.envFile ?? undefined },
      cwd: folder && realPath(folder),
      page: typeof url === 'string' && /^https?:/.test(url) ? url : undefined,
      rerun,
    };
  }
}

/** Watches every debug session's exception stops and output. It changes no breakpoint. */
export class DebugSessions {
  private readonly runs = new Map<string, DebugRun>();
  private readonly runOf = new WeakMap<vscode.DebugSession, DebugRun>();

  constructor(
    private readonly inbox: Inbox,
    readonly launches: RecordedLaunches,
  ) {}

  started(session: vscode.DebugSession): void {
    // A recording shows a failure that the list has had already.
    if (session.type === recordingDebugType) return;
    let root = session;
    while (root.parentSession) root = root.parentSession;
    const run =
      this.runs.get(root.id) ??
      new DebugRun(root, this.inbox, (key) => this.isRunning(key), this.launches.serverOf(root.configuration));
    this.runs.set(root.id, run);
    this.runOf.set(session, run);
  }

  fromAdapter(session: vscode.DebugSession, message: unknown): void {
    const event = eventSchema.safeParse(message).data;
    if (event) this.runOf.get(session)?.onEvent(session, event);
  }

  toAdapter(session: vscode.DebugSession, message: unknown): void {
    const request = requestSchema.safeParse(message).data;
    if (request) this.runOf.get(session)?.onRequest(request);
  }

  ended({ id, configuration }: vscode.DebugSession): void {
    if (this.runs.has(id)) this.launches.ended(configuration);
    void this.runs.get(id)?.end();
    this.runs.delete(id);
  }

  private isRunning(commandKey: string): boolean {
    return [...this.runs.values()].some((run) => run.commandKey === commandKey);
  }
}
