import type * as vscode from 'vscode';
import { storageKeys } from '../ids';

/** Whether the window before this one left failures, or a command running. */
export function hasStateToRestore(storage: vscode.Memento): boolean {
  return Object.values(storageKeys).some((key) => storage.get<{ items?: unknown[] } | null>(key)?.items?.length);
}
