import { loadInTurns } from './load-in-turns';

export type Engine = typeof import('./engine-bundle');

const heaviestParts = [
  () => import('../system/tree-sitter'),
  () => import('../patch'),
  () => import('../providers'),
  () => import('../verify/masking'),
  () => import('../verify/suites/find-suites'),
  () => import('../verify/verifier'),
  () => import('../context/gather'),
  () => import('../verify/run-checks'),
  () => import('../fixers/rules'),
  () => import('../engine/api/investigate'),
];

let engine: Promise<Engine> | undefined;

export function loadEngine(): Promise<Engine> {
  return (engine ??= loadInTurns(heaviestParts, () => import('./engine-bundle')));
}
