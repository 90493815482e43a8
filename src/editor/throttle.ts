/** Runs `action` once, `delayMs` after the first of any number of calls. */
export function throttle(delayMs: number, action: () => void): (() => void) & { dispose(): void } {
  let timer: NodeJS.Timeout | undefined;
  const schedule = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      action();
    }, delayMs);
  };
  return Object.assign(schedule, { dispose: () => clearTimeout(timer) });
}
