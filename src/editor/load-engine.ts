export type Engine = typeof import('./engine-bundle');

/** The build loads it piece by piece, so that the extension host is never held for long. */
export function loadEngine(): Promise<Engine> {
  return import('./engine-bundle');
}
