import { setTimeout as sleep } from 'node:timers/promises';
import { parseFailures } from '../../failures';
import { secretsOf, type RequestReplay } from '../../system/http-request';
import { limits } from '../../system/limits';
import type { RunOptions } from '../../system/process';

type Stream = 'stdout' | 'stderr';

const keptLength = 64 * 1024;
const pollMs = 25;

/** What our server prints, with the request's credentials hidden. A server does not end, so this tells when it is done. */
export class ServerOutput {
  text = '';
  private sinceMark = '';
  private lastAt = performance.now();
  private isClosed = false;
  private readonly secrets: readonly string[];
  private readonly unfinished = { stdout: '', stderr: '' };

  constructor(
    replay: RequestReplay,
    private readonly listener: RunOptions['onOutput'],
  ) {
    this.secrets = secretsOf(replay);
  }

  readonly hide = (text: string): string =>
    this.secrets.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);

  readonly add = (chunk: string, stream: Stream): void => {
    this.lastAt = performance.now();
    const text = this.unfinished[stream] + chunk;
    // A secret may be split between two chunks, but not between two lines.
    const isWhole = this.secrets.length === 0 || text.length > limits.lineBytes;
    const end = isWhole ? text.length : text.lastIndexOf('\n') + 1;
    this.unfinished[stream] = text.slice(end);
    this.pass(text.slice(0, end), stream);
  };

  /** From now on, `hasFailure` speaks of what follows. */
  mark(): void {
    this.sinceMark = '';
  }

  hasFailure(): boolean {
    return parseFailures(this.sinceMark).length > 0;
  }

  get quietMs(): number {
    return performance.now() - this.lastAt;
  }

  /** Many servers log an error only after they have replied. One that never stops printing is not waited for. */
  async settle(expectsFailure: boolean, signal: AbortSignal): Promise<void> {
    const startedAt = performance.now();
    for (let waitedMs = 0; waitedMs < 2000 && !signal.aborted; waitedMs = performance.now() - startedAt) {
      const isMissing = expectsFailure && waitedMs < 1000 && !this.hasFailure();
      if (!isMissing && Math.min(waitedMs, this.quietMs) >= 75) return;
      await sleep(pollMs);
    }
  }

  /** What later requests make the server print is no part of the run. */
  close(): void {
    for (const stream of ['stdout', 'stderr'] as const) this.pass(this.unfinished[stream], stream);
    this.isClosed = true;
  }

  private pass(given: string, stream: Stream): void {
    if (this.isClosed || !given) return;
    const text = this.hide(given);
    this.text = (this.text + text).slice(-keptLength);
    this.sinceMark = (this.sinceMark + text).slice(-keptLength);
    this.listener?.(text, stream);
  }
}
