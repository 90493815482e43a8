import { setTimeout as sleep } from 'node:timers/promises';

/** How long any one step may take. It catches hangs on a busy machine; it is no speed target. */
export const stepTimeoutMs = 1000 * (Number(process.env.TRACEFIX_STEP_SECONDS) || 60);

/** Asks until the answer is truthy, and gives that answer. */
export async function waitFor<Value>(what: string, ask: () => Value | Promise<Value>) {
  const deadline = Date.now() + stepTimeoutMs;
  while (Date.now() < deadline) {
    const answer = await ask();
    if (answer) return answer;
    await sleep(50);
  }
  throw new Error(`Timed out waiting for ${what}.`);
}
