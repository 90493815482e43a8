const sliceMs = 8;

/**
 * For a loop of small synchronous reads, which cost a fraction of what asynchronous ones do.
 * Await the function between reads: it lets timers, messages and a cancel through every few milliseconds.
 */
export function pacer(signal?: AbortSignal): () => Promise<void> | undefined {
  let sliceEnd = performance.now() + sliceMs;
  const pause = async (): Promise<void> => {
    await new Promise(setImmediate);
    signal?.throwIfAborted();
    sliceEnd = performance.now() + sliceMs;
  };
  return () => (performance.now() < sliceEnd ? undefined : pause());
}
