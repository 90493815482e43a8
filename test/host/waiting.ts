import { setTimeout as sleep } from 'node:timers/promises';

export async function until<Value>(what: string, read: () => Value) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(50)) {
    const value = read();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}.`);
}
