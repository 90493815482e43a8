import * as vscode from 'vscode';
import { storageKeys } from '../ids';
import type { Services } from '../services';

export type Log = typeof import('../log');

/** Whether the window before this one left failures, or a command running. */
export function hasStateToRestore(storage: vscode.Memento): boolean {
  return Object.values(storageKeys).some((key) => storage.get<{ items?: unknown[] } | null>(key)?.items?.length);
}

export async function loadServices(context: vscode.ExtensionContext): Promise<Services> {
  return (await import('../services')).startServices(context);
}

export async function loadLog(context: vscode.ExtensionContext): Promise<Log> {
  const log = await import('../log');
  context.subscriptions.push(log.startLog(() => vscode.window.createOutputChannel('Tracefix', { log: true })));
  return log;
}
