import * as vscode from 'vscode';
import { registerEntryPoints } from './editor/activation/entry-points';
import { FirstUse } from './editor/activation/first-use';
import { listenForFailures } from './editor/activation/listeners';
import { loadServices } from './editor/activation/load-services';
import { registerMcpServer } from './editor/activation/mcp-server';
import { recoverIfNeeded } from './editor/activation/recovery';
import { logError, startLog } from './editor/log';
import type { Services } from './editor/services';

let services: FirstUse<Services> | undefined;

/** Only subscribes and registers. What this file imports is read in every window, so it must stay small. */
export function activate(context: vscode.ExtensionContext): void {
  services = new FirstUse(() => loadServices(context), logError);
  context.subscriptions.push(
    startLog(() => vscode.window.createOutputChannel('Tracefix', { log: true })),
    ...listenForFailures(services),
    ...registerEntryPoints(services),
    ...registerMcpServer(context.asAbsolutePath('dist/cli.js'), services),
  );
  recoverIfNeeded().then((messages) => {
    if (messages.length > 0)
      services?.send(({ controller }) => void controller.tell({ message: messages.join(' '), actions: [] }));
  }, logError);
}

export async function deactivate(): Promise<void> {
  await services?.ready?.controller.stop();
}
