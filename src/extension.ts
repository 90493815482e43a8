import type * as vscode from 'vscode';
import { watchDebugSessions } from './editor/capture/debug-sessions';
import { watchNotebooks } from './editor/capture/notebooks';
import { TerminalCapture } from './editor/capture/terminals';
import { registerCommands } from './editor/entry/commands';
import { offerCodeActions } from './editor/entry/problems';
import { linkErrorLines } from './editor/entry/terminal';
import { Inbox } from './editor/inbox/inbox';
import { KeptFailures } from './editor/inbox/kept-failures';
import { Markers } from './editor/inbox/markers';
import { Mutes } from './editor/inbox/mutes';
import { notifyOfNewFailures } from './editor/inbox/notification';
import { ModelConnection } from './editor/model/connection';
import { PanelController } from './editor/panel/controller';
import { SavedList } from './editor/panel/saved-list';
import { registerReplay } from './editor/replay/replay';
import { Consents } from './editor/review/consents';
import { ReadOnlyDocuments } from './editor/review/documents';
import { recoverFromKills } from './engine/start-up';

let stopWork: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const inbox = new Inbox(new Mutes(context.workspaceState));
  const markers = new Markers(inbox);
  const terminals = new TerminalCapture(inbox);
  const documents = new ReadOnlyDocuments();
  const connection = new ModelConnection(context.secrets);
  const consents = new Consents(context.workspaceState);
  const isTerminalBusy = (terminal: vscode.Terminal): boolean => terminals.isBusy(terminal);
  const kept = new KeptFailures(inbox, context.workspaceState, (commandKey) => terminals.isRunning(commandKey));
  const saved = new SavedList(context.workspaceState);
  const controller = new PanelController(context.extensionUri, inbox, markers, kept, saved, {
    connection,
    consents,
    documents,
    isTerminalBusy,
  });
  stopWork = () => controller.stop();

  context.subscriptions.push(
    kept,
    markers,
    terminals,
    documents,
    controller,
    watchDebugSessions(inbox),
    watchNotebooks(inbox),
    registerReplay(),
    notifyOfNewFailures(inbox),
    offerCodeActions(markers),
    linkErrorLines(terminals, inbox, (capture) => controller.attempt(() => controller.debug(capture))),
    registerCommands({ inbox, terminals, controller, connection, consents, documents }),
  );

  void controller.attempt(async () => {
    const messages = await recoverFromKills();
    if (messages.length > 0) await controller.tell({ message: messages.join(' '), actions: [] });
  });
}

export async function deactivate(): Promise<void> {
  await stopWork?.();
}
