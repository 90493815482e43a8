import { setImmediate } from 'node:timers/promises';

/** Gives each part of a large module a turn of its own, since other extensions share this thread. */
export async function loadInTurns<Whole>(
  parts: readonly (() => Promise<unknown>)[],
  whole: () => Promise<Whole>,
): Promise<Whole> {
  for (const load of parts) {
    await load();
    await setImmediate();
  }
  return whole();
}
