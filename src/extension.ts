import * as vscode from 'vscode';
import { registerEntryPoints } from './editor/activation/entry-points';
import { FirstUse } from './editor/activation/first-use';
import { listenForFailures } from './editor/activation/listeners';
import { registerMcpServer } from './editor/activation/mcp-server';
import { hasStateToRestore } from './editor/activation/stored-state';
import type { Services } from './editor/services';
import { recoverFromKills } from './engine/api/start-up';

type Log = typeof import('./editor/log');

let services: FirstUse<Services> | undefined;

/**
 * Only subscribes and registers. What this file imports is read in every window, so it must stay small. It must also keep no
 * state that later code needs, since the build gives this file its own copy of each import.
 */
export function activate(context: vscode.ExtensionContext): void {
  let log: Promise<Log> | undefined;
  const logError = (error: unknown): void => void (log ??= loadLog(context)).then(({ logError }) => logError(error));
  services = new FirstUse(async () => {
    await (log ??= loadLog(context));
    return (await import('./editor/services')).startServices(context);
  }, logError);
  context.subscriptions.push(
    ...listenForFailures(services),
    ...registerEntryPoints(services),
    ...registerMcpServer(context.asAbsolutePath('dist/editor-cli.js'), services),
  );
  if (hasStateToRestore(context.workspaceState)) services.send(() => undefined);
  recoverFromKills().then((messages) => {
    if (messages.length > 0)
      services?.send(({ controller }) => void controller.tell({ message: messages.join(' '), actions: [] }));
  }, logError);
}

export async function deactivate(): Promise<void> {
  await services?.ready?.shutDown();
}

async function loadLog(context: vscode.ExtensionContext): Promise<Log> {
  const log = await import('./editor/log');
  context.subscriptions.push(log.startLog(() => vscode.window.createOutputChannel('Tracefix', { log: true })));
  return log;
}
