import type { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseFailures } from '../../failures';
import { describeRequest, type Replay } from '../../system/http-request';
import type { Launcher, LaunchOptions } from '../../system/launcher';
import type { RunResult } from '../../system/process';
import type { Command } from '../../system/recipe';
import type { ContainedRun } from '../containment/containment';
import type { PathMap } from '../path-map';
import { isError, type Exchange, type Reply, type ReplayFindings } from './exchange';
import { OwnServers } from './own-servers';
import { previewOf, shorten } from './send';
import { readServerLog } from './server-log';
import { ServerOutput } from './server-output';
import { sendFirst, sendFollowUps, type FollowUps, type RunningServer } from './visit';

/** A reloader outlives a program that crashed as it started. This long a silence after the crash tells so. */
const crashedMs = 3000;

/** What has happened so far. A replay can be cut short at any step. */
interface Progress {
  hasListened: boolean;
  hasCrashed: boolean;
  reply: Reply | null;
  raised: string[];
  followUps: Omit<ReplayFindings, 'raised'>;
}

/**
 * Makes a server behave as a script does: a launch starts it, waits until it listens, sends the request and stops it.
 * The status is 0 for a reply that is no error. So whatever can launch a script, a debugger too, can replay a request.
 */
export class ReplayLauncher implements Launcher {
  /** Set once a launch has ended. */
  findings?: { readonly exchange: Exchange; readonly replayed: ReplayFindings };

  constructor(
    private readonly inner: ContainedRun,
    private readonly replay: Replay,
    private readonly place: { readonly reports: string; readonly paths: PathMap },
    private readonly followUps: FollowUps = {},
  ) {}

  connect(port: number): Socket {
    return this.inner.connect(port);
  }

  readonly launch = async (command: Command, options: LaunchOptions, signal: AbortSignal): Promise<RunResult> => {
    const startedAt = performance.now();
    const output = new ServerOutput(this.replay, options.onOutput);
    const [stop, gone] = [new AbortController(), new AbortController()];
    // Some dev servers end when their input does.
    const input = new PassThrough();
    const given = { ...options, stdin: undefined, input, onOutput: output.add };
    const server = this.inner.launch(command, given, AbortSignal.any([signal, stop.signal]));
    const ended = server.finally(() => gone.abort()).catch(() => undefined);
    const followUps = { others: [], isFallback: false };
    const progress: Progress = { hasListened: false, hasCrashed: false, reply: null, raised: [], followUps };
    try {
      await this.visit(output, progress, gone.signal);
    } catch (error) {
      if (!gone.signal.aborted && !progress.hasCrashed) throw error;
    } finally {
      const isGone = gone.signal.aborted;
      stop.abort();
      await (isGone ? server : ended);
    }
    signal.throwIfAborted();
    output.close();
    const own = await ended;
    const { reply } = progress;
    const raised = progress.raised.flatMap((text) => parseFailures(this.place.paths.toOriginal(text)));
    const timedOut = !reply && own?.timedOut === true;
    const exchange = this.exchangeOf(progress, own, options, output);
    this.findings = { exchange, replayed: { raised, ...progress.followUps } };
    const exitCode = timedOut ? null : isError(reply?.status) ? own?.exitCode || 1 : 0;
    return { exitCode, signal: null, timedOut, output: output.text, durationMs: performance.now() - startedAt };
  };

  private async visit(output: ServerOutput, progress: Progress, signal: AbortSignal): Promise<void> {
    const server = await this.waitForServer(output, progress, signal);
    progress.hasListened = true;
    output.mark();
    const reply = await sendFirst(this.replay.request, server).catch(() => null);
    progress.reply = reply;
    const hasFailed = !reply || reply.status >= 500;
    await output.settle(hasFailed, signal);
    progress.raised = (await readServerLog(this.place.reports, 'raised')).map(({ text }) => output.hide(text));
    // An error handler may answer 500 and log nothing.
    const last = progress.raised.at(-1);
    if (reply && hasFailed && last && !output.hasFailure()) output.add(`\n${last}\n`, 'stderr');
    output.close();
    if (reply) progress.followUps = await sendFollowUps(this.replay, reply, this.followUps, server);
  }

  private async waitForServer(output: ServerOutput, progress: Progress, signal: AbortSignal): Promise<RunningServer> {
    const servers = new OwnServers(this.inner, this.place.reports);
    const over = new AbortController();
    const waiting = AbortSignal.any([signal, over.signal]);
    const watchForCrash = async (): Promise<void> => {
      while (output.quietMs < crashedMs || !output.hasFailure()) await sleep(500, undefined, { signal: waiting });
      progress.hasCrashed = true;
      over.abort();
    };
    watchForCrash().catch(() => undefined);
    const found = await servers.waitFor(this.replay.request.port, waiting).finally(() => over.abort());
    return { ...found, servers, signal };
  }

  private exchangeOf(
    { hasListened, reply }: Progress,
    own: RunResult | undefined,
    { timeoutMs }: LaunchOptions,
    { hide }: ServerOutput,
  ): Exchange {
    const { request, isPage } = this.replay;
    const name = hide(describeRequest(request));
    const limit = `within the limit of ${timeoutMs / 1000} s`;
    const problems = hasListened
      ? { late: `did not finish its reply to ${name} ${limit}`, ended: `gave no reply to ${name}` }
      : { late: `did not listen on any port ${limit}`, ended: 'stopped before it listened on any port' };
    return {
      request: name,
      ...(request.body && { body: shorten(hide(previewOf(Buffer.from(request.body, 'base64')))) }),
      reply: reply && { status: reply.status, text: shorten(hide(reply.text)) },
      ...(!reply && { problem: own?.timedOut ? problems.late : problems.ended }),
      ...(isPage && { isPage }),
    };
  }
}
