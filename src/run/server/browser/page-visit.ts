import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { connect, type Socket } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Failure } from '../../../failures';
import { addressOf, isCovered, isLoopback, targetOf, type Address } from '../../../system/access';
import { headerOf, type HttpRequest } from '../../../system/http-request';
import type { RunnerContext } from '../../runner';
import type { Reply } from '../exchange';
import type { RunningServer } from '../visit';
import { Chrome } from './chrome';
import { findBrowser } from './find-browser';
import { failureOf, frameOf, PageErrors, type PageError } from './page-errors';
import { PageScripts } from './page-scripts';
import { PageTraffic, type PageRequest } from './page-traffic';
import { startProxy } from './proxy';

/** With the project's own paths. */
export interface LoadedPage {
  readonly reply: Reply | null;
  readonly failures: readonly Failure[];
  readonly raised: readonly Failure[];
}

/** A page is done once it has loaded and made no request for a while. One that keeps polling is given a limit. */
const waitMs = { quiet: 500, afterLoad: 10_000 };
/** Not logged in, and Vite's word that it will load the page again. Neither is a fault of the code. */
const ordinaryStatuses = [401, 403, 504];

function addressIn(url: string): Address | undefined {
  const { hostname, port, protocol } = new URL(url);
  return addressOf(`${hostname.replace(/^.+\.localhost$/, 'localhost')}:${port || (protocol === 'https:' ? 443 : 80)}`);
}

/** Loads one page from our server. The browser starts at once, so that it and the server start side by side. */
export class PageVisit {
  private server?: RunningServer;
  private ownPort = 0;
  private readonly refused = new Set<string>();
  private readonly started: Promise<{ chrome: Chrome; close: () => Promise<void> }>;

  constructor(private readonly context: RunnerContext) {
    const program = findBrowser();
    this.started = startProxy((address) => this.route(address)).then((proxy) => {
      const chrome = new Chrome(program, proxy.port);
      return { chrome, close: () => chrome.close().finally(() => proxy.close()) };
    });
  }

  async close(): Promise<void> {
    await (await this.started).close();
  }

  async load(request: HttpRequest, server: RunningServer): Promise<LoadedPage> {
    server.socket.destroy();
    this.server = server;
    this.ownPort = request.port ?? (server.listener.asked || server.listener.port);
    const url = `http${request.isTls ? 's' : ''}://${headerOf(request, 'host') ?? `localhost:${this.ownPort}`}${request.path}`;
    const { chrome } = await this.started;
    server.signal.throwIfAborted();
    server.signal.addEventListener('abort', () => void chrome.close());
    const { project, spec } = this.context;
    const scripts = new PageScripts(chrome, { projects: [project], cwd: spec.cwd });
    const errors = new PageErrors(chrome, scripts, spec.probes?.includes('values') ?? false);
    const traffic = new PageTraffic(chrome);
    await this.navigate(chrome, url);
    await waitUntilDone(chrome, traffic);

    const requests = [...traffic.requests.values()];
    const wrong = [...requests.flatMap((each) => this.errorIn(each)), ...errors.reported.values()];
    const thrown = [...errors.thrown.values()];
    const reply = await replyOf(chrome, requests);
    const failures = await Promise.all(wrong.map((error) => failureOf(error, scripts)));
    await this.writeReports(thrown, scripts);
    return {
      reply,
      failures: this.withRefusals(failures, requests),
      raised: await Promise.all(thrown.map((error) => failureOf(error, scripts))),
    };
  }

  private async navigate(chrome: Chrome, url: string): Promise<void> {
    await chrome.openTab();
    await Promise.all(['Runtime', 'Network', 'Page', 'Debugger'].map((domain) => chrome.ask(`${domain}.enable`)));
    await chrome.ask('Debugger.setPauseOnExceptions', { state: 'all' });
    chrome.on('Page.javascriptDialogOpening', () =>
      chrome.ask('Page.handleJavaScriptDialog', { accept: false }).catch(() => undefined),
    );
    const { errorText } = await chrome.ask<{ errorText?: string }>('Page.navigate', { url });
    const isLoaded = 'document.readyState === "complete" && location.protocol !== "about:"';
    while (!errorText && !(await chrome.evaluate(isLoaded))) await chrome.unlessEnded(sleep(50));
  }

  private async route({ host, port }: Address): Promise<Socket | undefined> {
    const address = addressIn(`http://${targetOf({ host, port })}`);
    const { server } = this;
    if (!address || !server) return undefined;
    if (isLoopback(address) && port === this.ownPort) return server.servers.connect(server.listener);
    const own = isLoopback(address) && (await server.servers.connectTo(port));
    if (own) return own;
    if (!isCovered(targetOf(address), this.context.launcher.allowed)) return void this.refused.add(targetOf(address));
    const socket = connect({ host: isLoopback(address) ? 'localhost' : host, port, autoSelectFamily: true });
    return once(socket, 'connect').then(
      () => socket,
      () => undefined,
    );
  }

  /** The target of a request that the proxy refused. The browser's own calls are refused too, and concern nobody. */
  private refusedTarget({ url }: PageRequest): string | undefined {
    const address = addressIn(url);
    return address && this.refused.has(targetOf(address)) ? targetOf(address) : undefined;
  }

  private errorIn(request: PageRequest): PageError[] {
    const { url, method, type, status = 0, error, callers } = request;
    const hasFailed = error !== undefined || (status >= 400 && !ordinaryStatuses.includes(status));
    if (!hasFailed || !['Script', 'Stylesheet', 'Fetch', 'XHR'].includes(type) || this.refusedTarget(request))
      return [];
    const message = `${method} ${new URL(url).pathname} failed with ${status >= 400 ? `status ${status}` : error}`;
    // The server's own traceback says where a 500 comes from.
    return [{ type: null, message, frames: status >= 500 ? [] : callers.map(frameOf) }];
  }

  /** Notes what the page was refused, and marks each error that may come of that alone. */
  private withRefusals(failures: Failure[], requests: readonly PageRequest[]): Failure[] {
    const refused = requests.filter(
      (request) => this.refusedTarget(request) && /^(Document|Script|Fetch|XHR)$/.test(request.type),
    );
    for (const request of refused) this.context.launcher.noteRefusedCall(this.refusedTarget(request) ?? '');
    return failures.map((failure) => {
      const lacksGlobal = /^[A-Z$_][\w$]* is not defined/.test(failure.message);
      const cause = refused.find(({ type, isUrgent }) =>
        type === 'Script' ? isUrgent || lacksGlobal : /fetch|network/i.test(failure.message),
      );
      const message = cause && `Tracefix refused ${new URL(cause.url).host}`;
      return message ? { ...failure, causes: [{ type: null, message, frames: [] }] } : failure;
    });
  }

  /** In the form of the probes' own, so that they are read alike. */
  private async writeReports(thrown: readonly PageError[], scripts: PageScripts): Promise<void> {
    const { reports, paths, project, spec } = this.context;
    const loaded = (await scripts.used(spec.patch)).map((file) => ({
      kind: 'loaded',
      path: paths.toCopy(path.join(project.root, file)),
    }));
    await writeFile(path.join(reports, 'browser.jsonl'), loaded.map((event) => JSON.stringify(event)).join('\n'));
    for (const [index, { type, message, frames: served }] of spec.probes?.includes('values') ? thrown.entries() : []) {
      const placed = await Promise.all(served.map((frame) => scripts.place(frame)));
      const frames = placed.flatMap((frame) =>
        frame.library ? [] : { ...frame, file: paths.toCopy(frame.file), function: frame.function ?? '<anonymous>' },
      );
      const snapshot = { version: 1, type, message, frames: frames.reverse() };
      await writeFile(path.join(reports, `values-0-0-${index}.snapshot`), JSON.stringify(snapshot));
    }
  }
}

/** The page times the pause itself, and then finishes what it has queued, so that a busy machine cuts nothing short. */
async function waitUntilDone(chrome: Chrome, traffic: PageTraffic): Promise<void> {
  const pause = `new Promise((done) => setTimeout(() => requestIdleCallback(() => done(true), { timeout: 2000 }), ${waitMs.quiet}))`;
  const endsAt = performance.now() + waitMs.afterLoad;
  for (let startedAt = performance.now(); startedAt < endsAt; startedAt = performance.now()) {
    if (traffic.quietMs === 0) await chrome.unlessEnded(sleep(50));
    else if ((await chrome.evaluate(pause)) && traffic.quietMs >= performance.now() - startedAt) return;
  }
}

/** The status of the page itself, and the text that it shows. */
async function replyOf(chrome: Chrome, requests: readonly PageRequest[]): Promise<Reply | null> {
  const status = requests.find(({ type }) => type === 'Document')?.status;
  const shown = await chrome.evaluate('document.body?.innerText.slice(0, 2000)');
  const text = typeof shown === 'string' ? shown.replaceAll(/\s+/g, ' ').trim() : '';
  return status ? { status, text: text || '(an empty page)' } : null;
}
