import { setTimeout as sleep } from 'node:timers/promises';
import { TracefixError } from '../system/errors';
import { Rejection } from './rejection';

const retryWaitsMs = [500, 2000];
// Most rate limits count by the minute.
const longestRetryWaitMs = 60_000;

/**
 * Tries again after a fault that may pass, by the rules of OpenAI's and Anthropic's SDKs. Their own retries are off: they miss
 * a stream that breaks, Ollama and the editor's models, and OpenAI's wait has no bound and cannot be cancelled.
 * A failure to connect counts only once the server `hasAnswered`: before that it is most often a wrong setting.
 */
export async function withRetries<T>(signal: AbortSignal, attempt: () => Promise<T>, hasAnswered = false): Promise<T> {
  for (const usualWaitMs of retryWaitsMs) {
    try {
      return await attempt();
    } catch (error) {
      const waitMs = error instanceof Rejection ? (error.retryAfterMs ?? usualWaitMs) : usualWaitMs;
      if (!mayPass(error, hasAnswered) || waitMs > longestRetryWaitMs) throw error;
      await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
  return attempt();
}

function mayPass(error: unknown, hasAnswered: boolean): boolean {
  if (error instanceof Rejection) return error.mayPass;
  if (!(error instanceof TracefixError)) return false;
  return error.code === 'model-stream-cut' || (hasAnswered && error.code === 'model-unreachable');
}
