import { EventEmitter } from 'node:events';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { advice } from '../../../system/advice';
import { TracefixError } from '../../../system/errors';
import { makePrivateFolder } from '../../../system/private-folder';
import { runWired, type Wiring } from '../../../system/process';

interface DevToolsMessage {
  readonly id?: number;
  readonly method?: string;
  readonly params?: unknown;
  readonly result?: unknown;
  readonly error?: { readonly message: string };
}

const quiet = `headless disable-gpu disable-quic no-first-run no-default-browser-check disable-extensions disable-sync
  disable-background-networking disable-component-update disable-default-apps disable-breakpad disable-dev-shm-usage
  mute-audio use-mock-keychain password-store=basic ignore-certificate-errors remote-debugging-pipe`;

function argumentsFor(profile: string, proxyPort: number): string[] {
  return [
    ...quiet.split(/\s+/).map((name) => `--${name}`),
    `--user-data-dir=${profile}`,
    // Everything goes through the proxy, this machine's own ports too.
    `--proxy-server=socks5://127.0.0.1:${proxyPort}`,
    '--proxy-bypass-list=<-loopback>',
    '--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1',
    '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
    '--webrtc-ip-handling-policy=disable_non_proxied_udp',
    // Chrome does not start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    'about:blank',
  ];
}

/** One tab of a headless browser with a profile of its own, driven through a pipe that nothing else can reach. */
export class Chrome {
  private readonly events = new EventEmitter();
  private readonly stop = new AbortController();
  private readonly ended: Promise<never>;
  private readonly waiting = new Map<number, (message: DevToolsMessage) => void>();
  private input?: Writable;
  private sessionId?: string;
  private lastId = 0;
  private onConnected = (): void => undefined;
  private readonly connected = new Promise<void>((resolve) => (this.onConnected = resolve));

  constructor(program: string, proxyPort: number) {
    this.ended = this.run(program, proxyPort);
    this.ended.catch(() => undefined);
  }

  async openTab(): Promise<void> {
    await this.unlessEnded(this.connected);
    await this.ask('Browser.setDownloadBehavior', { behavior: 'deny' });
    const { targetId } = await this.ask<{ targetId: string }>('Target.createTarget', { url: 'about:blank' });
    this.sessionId = (
      await this.ask<{ sessionId: string }>('Target.attachToTarget', { targetId, flatten: true })
    ).sessionId;
  }

  /** Once the tab is open, it is the tab that is asked. */
  async ask<Result = unknown>(method: string, params: object = {}): Promise<Result> {
    const id = ++this.lastId;
    const answered = new Promise<DevToolsMessage>((resolve) => this.waiting.set(id, resolve));
    this.input?.write(`${JSON.stringify({ id, method, params, sessionId: this.sessionId })}\0`);
    const { result, error } = await this.unlessEnded(answered);
    if (error)
      throw new TracefixError('browser-failed', `The browser refused ${method}: ${error.message}.`, 'Update it.');
    return result as Result;
  }

  /** The value of an expression in the page. Undefined while the page is being replaced. */
  async evaluate(expression: string): Promise<unknown> {
    const asked = this.ask<{ result: { value?: unknown } }>('Runtime.evaluate', { expression, awaitPromise: true });
    return (await this.unlessEnded(asked.catch(() => undefined)))?.result.value;
  }

  on<Params>(method: string, listener: (params: Params) => unknown): void {
    this.events.on(method, listener);
  }

  /** Rejects should the browser end first. */
  unlessEnded<Result>(work: Promise<Result>): Promise<Result> {
    return Promise.race([work, this.ended]);
  }

  async close(): Promise<void> {
    this.stop.abort();
    await this.ended.catch(() => undefined);
  }

  private async run(program: string, proxyPort: number): Promise<never> {
    const { path: folder, remove } = makePrivateFolder('browser');
    let complaint = '';
    const wiring: Wiring = {
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
      connect: ({ stdio: [, , errors, input, output] }) => {
        errors?.on('data', (bytes: Buffer) => (complaint = (complaint + bytes.toString()).slice(-300)));
        this.input = (input as Writable).on('error', () => undefined);
        this.read(output as Readable);
        this.onConnected();
      },
    };
    const argv = [program, ...argumentsFor(path.join(folder, 'profile'), proxyPort)];
    const env = { ...process.env, TMPDIR: folder, XDG_CONFIG_HOME: folder, XDG_CACHE_HOME: folder };
    try {
      // It is closed when the server's run ends, which has the time limit.
      await runWired({ kind: 'argv', argv }, { cwd: folder, env, timeoutMs: Infinity }, wiring, this.stop.signal);
    } finally {
      await remove();
    }
    const message = `${program} ended before the page had loaded. ${complaint.trim()}`.trim();
    throw new TracefixError('browser-failed', message, `Check that it starts${advice('orChangeBrowser')}.`);
  }

  private read(output: Readable): void {
    let unfinished = '';
    output.on('error', () => undefined).setEncoding('utf8');
    output.on('data', (chunk: string) => {
      const [first = '', ...rest] = chunk.split('\0');
      const texts = [unfinished + first, ...rest];
      unfinished = texts.pop() ?? '';
      for (const text of texts) {
        const message = JSON.parse(text) as DevToolsMessage;
        if (message.method) this.events.emit(message.method, message.params);
        this.waiting.get(message.id ?? 0)?.(message);
        this.waiting.delete(message.id ?? 0);
      }
    });
  }
}
