import * as vscode from 'vscode';
import { loadInTurns } from '../load-in-turns';
import type { Services } from '../services';

export type Log = typeof import('../log');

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

export async function loadLog(context: vscode.ExtensionContext): Promise<Log> {
  const log = await import('../log');
  context.subscriptions.push(log.startLog(() => vscode.window.createOutputChannel('Tracefix', { log: true })));
  return log;
}
