import type * as vscode from 'vscode';
import { loadInTurns } from '../load-in-turns';
import type { Services } from '../services';

const heaviestParts = [
  () => import('../stored-list'),
  () => import('../capture/output-watcher'),
  () => import('../workspace'),
  () => import('../capture/debug-sessions'),
  () => import('../review/review'),
];

export async function loadServices(context: vscode.ExtensionContext): Promise<Services> {
  return (await loadInTurns(heaviestParts, () => import('../services'))).startServices(context);
}
