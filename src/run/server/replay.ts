import { writeFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseFailures, type Failure } from '../../failures';
import { describeRequest, type RequestReplay } from '../../system/http-request';
import type { LaunchOptions } from '../../system/launcher';
import type { RunResult } from '../../system/process';
import type { Command } from '../../system/recipe';
import type { RunEnding } from '../copy-run';
import type { RunnerContext, Runner } from '../runner';
import type { LoadedPage, PageVisit } from './browser/page-visit';
import { describeReply, isError, type Exchange, type Reply, type ReplayFindings } from './exchange';
import { OwnServers } from './own-servers';
import { previewOf, shorten } from './send';
import { readServerLog } from './server-log';
import { ServerOutput } from './server-output';
import { sendFirst, sendFollowUps, type RunningServer } from './visit';

/** A reloader outlives a program that crashed as it started. This long a silence after the crash tells so. */
const crashedMs = 3000;
const finishMs = 8000;

/** What has happened so far. A replay can be cut short at any step. */
interface ReplayProgress {
  hasListened: boolean;
  hasCrashed: boolean;
  reply: Reply | null;
  raised: string[];
  page?: LoadedPage;
  followUps: Omit<ReplayFindings, 'raised'>;
}

/**
 * Makes a server behave as a script does: a launch starts it, waits until it listens, sends the request and stops it.
 * The status is 0 for a reply that is no error. So whatever can launch a script, a debugger too, can replay a request.
 */
export class ReplayRunner implements Runner {
  readonly probes: readonly string[];
  /** Some probes report when their process ends, which a server does not do by itself. */
  private readonly needsEnding: boolean;
  /** Set once a launch has ended. */
  private ended?: { exchange: Exchange; replayed: ReplayFindings; inPage: readonly Failure[] };

  constructor(
    private readonly replay: RequestReplay,
    private readonly context: RunnerContext,
  ) {
    const { probes = [] } = context.spec;
    this.needsEnding = probes.some((name) => name === 'calls' || name === 'spectrum');
    this.probes = ['serve', ...(this.needsEnding ? ['finish'] : []), ...probes, 'raised'];
  }

  connect(port: number): Socket {
    return this.context.launcher.connect(port);
  }

  finish(printed: RunEnding): RunEnding {
    if (!this.ended) return printed;
    const { exchange, replayed, inPage } = this.ended;
    const output = printed.output + inPage.map(({ text }) => `In the browser: ${text}\n`).join('');
    // A request that failed in the server is one failure, and the server's own account says more.
    const own = inPage.filter(({ frames }) => frames.length > 0 || printed.failures.length === 0);
    const words = {
      subject: exchange.isPage ? 'page' : 'server',
      ending: describeReply(exchange),
      problem: exchange.problem,
      success: exchange.isPage ? 'The error is gone from the page' : `${exchange.request} now succeeds`,
    };
    return { ...printed, output, failures: [...printed.failures, ...own], exchange, replayed, words };
  }

  readonly launch = async (command: Command, options: LaunchOptions, signal: AbortSignal): Promise<RunResult> => {
    const startedAt = performance.now();
    const browser = this.replay.isPage ? new (await import('./browser/page-visit')).PageVisit(this.context) : undefined;
    const output = new ServerOutput(this.replay, options.onOutput);
    const [stop, gone] = [new AbortController(), new AbortController()];
    // Some dev servers end when their input does.
    const input = new PassThrough();
    const given = { ...options, stdin: undefined, input, onOutput: output.add };
    const server = this.context.launcher.launch(command, given, AbortSignal.any([signal, stop.signal]));
    const ended = server.finally(() => gone.abort()).catch(() => undefined);
    const followUps = { others: [], isFallback: false };
    const progress: ReplayProgress = { hasListened: false, hasCrashed: false, reply: null, raised: [], followUps };
    try {
      await this.visit(browser, output, progress, gone.signal);
    } catch (error) {
      if (!gone.signal.aborted && !progress.hasCrashed) throw error;
    } finally {
      const isGone = gone.signal.aborted;
      stop.abort();
      await browser?.close();
      await (isGone ? server : ended);
    }
    signal.throwIfAborted();
    output.close();
    const own = await ended;
    const { reply, page } = progress;
    const inServer = progress.raised.flatMap((text) => parseFailures(this.context.paths.toOriginal(text)));
    const raised = [...inServer, ...(page?.raised ?? [])];
    const timedOut = !reply && own?.timedOut === true;
    const exchange = this.exchangeOf(progress, own, options, output);
    this.ended = { exchange, replayed: { raised, ...progress.followUps }, inPage: page?.failures ?? [] };
    const exitCode = timedOut ? null : isError(reply?.status) ? own?.exitCode || 1 : 0;
    return { exitCode, signal: null, timedOut, output: output.text, durationMs: performance.now() - startedAt };
  };

  private async visit(
    browser: PageVisit | undefined,
    output: ServerOutput,
    progress: ReplayProgress,
    signal: AbortSignal,
  ): Promise<void> {
    const server = await this.waitForServer(output, progress, signal);
    progress.hasListened = true;
    output.mark();
    const { request } = this.replay;
    progress.page = await browser?.load(request, server);
    const reply = progress.page ? progress.page.reply : await sendFirst(request, server).catch(() => null);
    progress.reply = reply;
    const hasFailed = !reply || reply.status >= 500;
    await output.settle(hasFailed, signal);
    progress.raised = (await readServerLog(this.context.reports, 'raised')).map(({ text }) => output.hide(text));
    // An error handler may answer 500 and log nothing.
    const last = progress.raised.at(-1);
    if (reply && hasFailed && last && !output.hasFailure()) output.add(`\n${last}\n`, 'stderr');
    output.close();
    if (reply) progress.followUps = await sendFollowUps(this.replay, reply, this.context.spec.followUps ?? {}, server);
    if (this.needsEnding) await this.letFinish(signal);
  }

  private async letFinish(signal: AbortSignal): Promise<void> {
    const { reports } = this.context;
    await writeFile(path.join(reports, 'finish'), '');
    const count = async (kind: 'serving' | 'finished'): Promise<number> => (await readServerLog(reports, kind)).length;
    const endsAt = performance.now() + finishMs;
    while (performance.now() < endsAt && (await count('finished')) < (await count('serving')))
      await sleep(25, undefined, { signal });
  }

  private async waitForServer(
    output: ServerOutput,
    progress: ReplayProgress,
    signal: AbortSignal,
  ): Promise<RunningServer> {
    const servers = new OwnServers(this.context.launcher, this.context.reports);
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
    { hasListened, reply }: ReplayProgress,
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
