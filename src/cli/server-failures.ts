import type { RecordedRequest, RequestRecorder } from '../engine/api/recorder';
import { FailureScanner, fingerprint, isInterrupt, type Failure } from '../failures';
import { primaryFailure } from '../failures/primary-failure';
import { describeRequest } from '../system/http-request';

/** With no failure, it is whatever the request does on the copy. With no request, the server failed by itself. */
export interface ServerFailure {
  readonly failure?: Failure;
  readonly failed?: RecordedRequest;
}

/** A request and its traceback come in either order. With both in hand, only the rest of a burst is waited for. */
const pairingMs = { withBoth: 300, withOne: 1500 };

/** Pairs what the user's server prints with the requests that failed, and passes on each new failure once. */
export class ServerFailures {
  private readonly scanners = { stdout: new FailureScanner(), stderr: new FailureScanner() };
  private failures: Failure[] = [];
  private requests: RecordedRequest[] = [];
  private readonly seen = new Set<string>();
  private pairing: NodeJS.Timeout | undefined;
  private quiet: NodeJS.Timeout | undefined;

  constructor(
    private readonly recorder: RequestRecorder,
    private readonly onFailure: (found: ServerFailure) => void,
  ) {
    recorder.onFailed = (failed) => {
      if (this.requests.push(failed) === 1) this.pairSoon();
    };
  }

  push(text: string, stream: 'stdout' | 'stderr'): void {
    if (!this.recorder.isServing) return;
    this.take(this.scanners[stream].push(text));
    clearTimeout(this.quiet);
    this.quiet = setTimeout(() => this.flush(), 150).unref();
  }

  /** False for a failure that has been passed on before. */
  isNew(failure: Failure): boolean {
    return this.isFirst(fingerprint(failure));
  }

  /** The server has ended. A failure that it printed last, with no request, is passed on only if it was interrupted. */
  end(wasInterrupted: boolean): void {
    this.take([...this.scanners.stdout.end(), ...this.scanners.stderr.end()]);
    if (wasInterrupted || this.requests.length > 0) this.pair();
    clearTimeout(this.pairing);
    clearTimeout(this.quiet);
  }

  private isFirst(key: string): boolean {
    return !this.seen.has(key) && Boolean(this.seen.add(key));
  }

  private flush(): void {
    this.take([...this.scanners.stdout.flush(), ...this.scanners.stderr.flush()]);
  }

  private take(found: readonly Failure[]): void {
    const own = found.filter(
      (failure) => ![failure, ...failure.causes].some((each) => isInterrupt({ ...failure, ...each })),
    );
    if (own.length > 0 && this.failures.push(...own) === own.length) this.pairSoon();
  }

  private pairSoon(): void {
    const ms = this.failures.length > 0 && this.requests.length > 0 ? pairingMs.withBoth : pairingMs.withOne;
    clearTimeout(this.pairing);
    this.pairing = setTimeout(() => this.pair(), ms).unref();
  }

  private pair(): void {
    this.flush();
    const { failures, requests } = this;
    [this.failures, this.requests] = [[], []];
    const routeOf = ({ request }: RecordedRequest): string => describeRequest(request).replace(/\?.*/s, '');
    const routes = new Map(requests.map((failed) => [routeOf(failed), failed]));
    const failure = primaryFailure(failures);
    const isClear = routes.size <= 1 && new Set(failures.map(fingerprint)).size === 1;
    if (failure && (isClear || routes.size === 0)) {
      const failed = requests.at(-1);
      // With no request, only the user's own code is worth the work: servers also log clients that hang up.
      if ((failed ?? failure.location) && this.isNew(failure)) this.onFailure({ failure, failed });
      return;
    }
    // Any other status with no traceback is the server's own choice.
    const unexplained = [...routes].filter(([, { status }]) => status === 500 || failure);
    for (const [route, failed] of unexplained) if (this.isFirst(route)) this.onFailure({ failed });
  }
}
