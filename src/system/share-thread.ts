const sliceMs = 10;

let sliceEndsAt: number | undefined;

/**
 * For code that works in many synchronous steps, such as small file calls. It waits only when such steps have kept the
 * event loop from turning for a while, so that they do not hold the editor.
 */
export async function shareThread(signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (sliceEndsAt === undefined) {
    sliceEndsAt = performance.now() + sliceMs;
    setImmediate(() => (sliceEndsAt = undefined));
  } else if (performance.now() > sliceEndsAt) {
    // From an I/O callback, the first immediate still belongs to the same turn of the loop.
    await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
  }
}
