import { TracefixError } from '../system/errors';
import type { Fetch } from './adapter';
import type { Endpoint } from './endpoint';
import { malformed, stalled } from './explain';
import { Rejection } from './rejection';
import { sendToProvider } from './send';

const longestTimerMs = 2 ** 31 - 1;

interface Controls {
  readonly fetch: Fetch;
  /** Starts the wait for progress afresh. */
  readonly expectWithin: (waitMs: number) => void;
  /** Aborts when the exchange is over, for whatever reason. */
  readonly signal: AbortSignal;
}

/**
 * Runs an SDK's request under our own rules: no header but ours, cancel at any point, and a limit on silence.
 * It fails with the signal's reason, a Rejection or a TracefixError, whatever the SDK made of the fault.
 */
export async function exchange<T>(
  endpoint: Endpoint,
  waitMs: number,
  signal: AbortSignal,
  work: (controls: Controls) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const controller = new AbortController();
  const cancel = (): void => controller.abort(signal.reason);
  signal.addEventListener('abort', cancel);
  let timer: NodeJS.Timeout | undefined;
  const expectWithin = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(stalled(endpoint, ms)), Math.min(ms, longestTimerMs));
  };
  // The SDKs wrap what fetch throws, and sometimes drop it.
  const fetchFaults = new Set<Error>();
  const fetch: Fetch = (url, init = {}) =>
    sendToProvider(endpoint, new URL(url instanceof Request ? url.url : url), init, controller.signal).catch(
      (error: Error) => {
        fetchFaults.add(error);
        throw error;
      },
    );
  // Work that is deaf to the signal must not hold up a cancel.
  const aborted = new Promise<never>((_resolve, reject) => controller.signal.addEventListener('abort', reject));
  try {
    expectWithin(waitMs);
    const result = await Promise.race([aborted, work({ fetch, expectWithin, signal: controller.signal })]);
    controller.signal.throwIfAborted();
    return result;
  } catch (error) {
    controller.signal.throwIfAborted();
    throw ownFault(error) ?? [...fetchFaults].at(-1) ?? malformed(endpoint, 'malformed data');
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', cancel);
    controller.abort();
  }
}

/** Anthropic's client wraps a fault of the stream in an error of its own. */
function ownFault(error: unknown): TracefixError | Rejection | undefined {
  if (error instanceof TracefixError || error instanceof Rejection) return error;
  return error instanceof Error ? ownFault(error.cause) : undefined;
}
