import { setTimeout as sleep } from 'node:timers/promises';
import { TracefixError } from '../system/errors';
import { Rejection } from './rejection';

const retryWaitsMs = [500, 2000];
// Most rate limits count by the minute.
const longestRetryWaitMs = 60_000;

/**
 * Tries again after a fault that may pass, by the rules of OpenAI's and Anthropic's SDKs. Their own retries are off: they miss
 * a stream that breaks, Ollama and the editor's models, and OpenAI's wait has no bound and cannot be cancelled.
 */
export async function withRetries<T>(signal: AbortSignal, attempt: () => Promise<T>): Promise<T> {
  for (const usualWaitMs of retryWaitsMs) {
    try {
      return await attempt();
    } catch (error) {
      const waitMs = error instanceof Rejection ? (error.retryAfterMs ?? usualWaitMs) : usualWaitMs;
      if (!mayPass(error) || waitMs > longestRetryWaitMs) throw error;
      await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
  return attempt();
}

function mayPass(error: unknown): boolean {
  return error instanceof Rejection
    ? error.mayPass
    : error instanceof TracefixError && error.code === 'model-stream-cut';
}
