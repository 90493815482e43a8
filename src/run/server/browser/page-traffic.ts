import type { Runtime } from 'node:inspector';
import type { Chrome } from './chrome';

export interface PageRequest {
  readonly url: string;
  readonly method: string;
  /** Such as `Document`, `Script` or `Fetch`. */
  readonly type: string;
  /** The page waits for it, as for a script without `async`. */
  readonly isUrgent: boolean;
  readonly callers: readonly Runtime.CallFrame[];
  status?: number;
  /** Why it got no reply. */
  error?: string;
}

interface Sent {
  readonly requestId: string;
  readonly type: string;
  readonly request: { readonly url: string; readonly method: string; readonly initialPriority: string };
  readonly initiator: { readonly stack?: Runtime.StackTrace };
}

/** The requests that a page makes. */
export class PageTraffic {
  readonly requests = new Map<string, PageRequest>();
  private readonly open = new Set<string>();
  private lastAt = performance.now();

  constructor(chrome: Chrome) {
    chrome.on<Sent>('Network.requestWillBeSent', ({ requestId, type, request, initiator }) => {
      const { url, method, initialPriority } = request;
      if (!/^https?:/.test(url)) return;
      const callers = initiator.stack?.callFrames ?? [];
      this.requests.set(requestId, { url, method, type, isUrgent: !initialPriority.endsWith('Low'), callers });
      if (!['EventSource', 'Other', 'Ping', 'Media'].includes(type)) this.open.add(requestId);
      this.lastAt = performance.now();
    });
    chrome.on<{ requestId: string; response: { status: number } }>(
      'Network.responseReceived',
      ({ requestId, response }) => {
        const request = this.requests.get(requestId);
        if (request) request.status = response.status;
        // A body that the page does not read never finishes.
        if (request?.type === 'Fetch') this.end(requestId, {});
      },
    );
    chrome.on<{ requestId: string }>('Network.loadingFinished', ({ requestId }) => this.end(requestId, {}));
    chrome.on<{ requestId: string; errorText: string; canceled?: boolean }>('Network.loadingFailed', (failed) =>
      this.end(failed.requestId, failed.canceled ? {} : { error: failed.errorText }),
    );
  }

  /** For how long no request has waited for its reply. */
  get quietMs(): number {
    const all = [...this.requests.values()];
    // With this status Vite says that it is rebuilding, and will then load the page again.
    const awaitsReload =
      all.findLastIndex(({ status }) => status === 504) > all.findLastIndex(({ type }) => type === 'Document');
    return this.open.size > 0 || awaitsReload ? 0 : performance.now() - this.lastAt;
  }

  private end(id: string, ending: Pick<PageRequest, 'error'>): void {
    Object.assign(this.requests.get(id) ?? {}, ending);
    this.open.delete(id);
    this.lastAt = performance.now();
  }
}
