import * as vscode from 'vscode';
import { DebugSessions } from './capture/debug-sessions';
import { cellEnded } from './capture/notebooks';
import { RecordedLaunches } from './capture/recorded-launches';
import { TerminalCapture } from './capture/terminals';
import { UnwatchedTerminals } from './capture/unwatched';
import { reportFailures } from './chat/failure-report';
import { commandRunner, type CommandRunner } from './entry/commands';
import { offerCodeActions } from './entry/problems';
import { TerminalServers } from './entry/servers';
import { linkErrorLines } from './entry/terminal';
import { Inbox } from './inbox/inbox';
import { KeptFailures } from './inbox/kept-failures';
import { Markers } from './inbox/markers';
import { Mutes } from './inbox/mutes';
import { notifyOfNewFailures } from './inbox/notification';
import { redactLogWith } from './log';
import { ModelConnection } from './model/connection';
import { PanelController } from './panel/controller';
import { SavedList } from './panel/saved-list';
import { terminalRerun } from './recipes/terminal';
import { workspaceRedactor } from './redactor';
import { registerReplay } from './replay/replay';
import { Consents } from './review/consents';
import { ReadOnlyDocuments } from './review/documents';
import { Sample } from './walkthrough/sample';

/** What activation passes its events and calls on to. */
export interface Services {
  readonly terminals: TerminalCapture;
  readonly debugSessions: DebugSessions;
  readonly controller: PanelController;
  readonly connection: ModelConnection;
  readonly codeActions: vscode.CodeActionProvider;
  readonly cellEnded: (cell: vscode.NotebookCell, success: boolean) => void;
  readonly runCommand: CommandRunner;
  readonly reportFailures: (input: unknown) => Promise<string>;
  /** The window is closing. */
  readonly shutDown: () => Promise<unknown>;
}

/** Wires the list, the panel and the commands together, when the first of them is needed. */
export function startServices(context: vscode.ExtensionContext): Services {
  const inbox = new Inbox(new Mutes(context.workspaceState));
  const unwatched = new UnwatchedTerminals(context.workspaceState);
  const markers = new Markers(inbox, unwatched);
  const launches = new RecordedLaunches();
  const terminals = new TerminalCapture(inbox, unwatched, launches);
  const documents = new ReadOnlyDocuments();
  const connection = new ModelConnection(context.secrets);
  const consents = new Consents(context.workspaceState);
  const sample = new Sample(context.globalStorageUri.fsPath, terminals);
  const isTerminalBusy = (terminal: vscode.Terminal): boolean => terminals.isBusy(terminal);
  const kept = new KeptFailures(inbox, context.workspaceState, {
    redactor: () => workspaceRedactor(connection, inbox),
    rerun: (run, failure) => terminalRerun(run, failure, terminals.isRunning(run.commandKey)),
  });
  const saved = new SavedList(context.workspaceState);
  const controller = new PanelController(context.extensionUri, inbox, markers, unwatched, saved, {
    connection,
    consents,
    documents,
    isTerminalBusy,
    servers: new TerminalServers(terminals),
  });
  redactLogWith(() => workspaceRedactor(connection, inbox));
  for (const terminal of vscode.window.terminals) void unwatched.opened(terminal);

  context.subscriptions.push(
    vscode.window.onDidOpenTerminal((terminal) => void unwatched.opened(terminal)),
    kept,
    launches,
    markers,
    documents,
    controller,
    sample,
    registerReplay(),
    notifyOfNewFailures(inbox),
    linkErrorLines(terminals, inbox, (capture) => controller.attempt(() => controller.debug(capture))),
  );
  return {
    terminals,
    controller,
    connection,
    debugSessions: new DebugSessions(inbox, launches),
    codeActions: offerCodeActions(markers),
    cellEnded: (cell, success) => cellEnded(inbox, cell, success),
    runCommand: commandRunner({ inbox, terminals, controller, connection, consents, documents, sample }),
    shutDown: () => Promise.allSettled([kept.flush(), controller.shutDown()]),
    reportFailures: async (input) => reportFailures(inbox.entries, input, await workspaceRedactor(connection, inbox)),
  };
}
