export type Engine = typeof import('./engine-bundle');

export function loadEngine(): Promise<Engine> {
  return import('./engine-bundle');
}
