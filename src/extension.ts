import type * as vscode from 'vscode';
import { registerEntryPoints } from './editor/activation/entry-points';
import { FirstUse } from './editor/activation/first-use';
import { listenForFailures } from './editor/activation/listeners';
import { hasStateToRestore, loadLog, loadServices, type Log } from './editor/activation/load-services';
import { registerMcpServer } from './editor/activation/mcp-server';
import type { Services } from './editor/services';
import { recoverFromKills } from './engine/api/start-up';

let services: FirstUse<Services> | undefined;

/**
 * Only subscribes and registers. What this file imports is read in every window, so it must stay small. It must also keep no
 * state that later code needs, since the build gives this file its own copy of each import.
 */
export function activate(context: vscode.ExtensionContext): void {
  let log: Promise<Log> | undefined;
  const logError = (error: unknown): void => void (log ??= loadLog(context)).then(({ logError }) => logError(error));
  services = new FirstUse(() => (log ??= loadLog(context)).then(() => loadServices(context)), logError);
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
