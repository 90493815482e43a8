const sliceMs = 10;

let sliceEndsAt: number | undefined;

/**
 * For code that makes small file calls synchronously, at a fraction of the cost. It waits only when such calls have kept
 * the event loop from turning for a while, so that a loop over many files does not hold the editor.
 */
export async function shareThread(signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (sliceEndsAt === undefined) {
    sliceEndsAt = performance.now() + sliceMs;
    setImmediate(() => (sliceEndsAt = undefined));
  } else if (performance.now() > sliceEndsAt) await new Promise((resolve) => setImmediate(resolve));
}
