import path from 'node:path';
import * as vscode from 'vscode';
import type { Redactor } from '../system/redaction';
import { DebugSessions } from './capture/debug-sessions';
import { cellEnded } from './capture/notebooks';
import { RecordedLaunches } from './capture/recorded-launches';
import { TerminalCapture } from './capture/terminals';
import { UnwatchedTerminals } from './capture/unwatched';
import { reportFailures } from './chat/failure-report';
import { commandRunner, type CommandRunner } from './entry/commands';
import { offerCodeActions } from './entry/problems';
import { linkErrorLines } from './entry/terminal';
import { Inbox } from './inbox/inbox';
import { KeptFailures } from './inbox/kept-failures';
import { InboxIndicators } from './inbox/markers';
import { Mutes } from './inbox/mutes';
import { notifyOfNewFailures } from './inbox/notification';
import { redactLogWith } from './log';
import { ModelConnection } from './model/connection';
import { PanelController } from './panel/controller';
import { terminalRerun } from './recipes/terminal';
import { workspaceRedactor } from './redactor';
import { registerRecordings } from './debugger/recordings';
import { Consents } from './review/consents';
import { ReadOnlyDocuments } from './review/documents';
import { setSampleFolder } from './workspace';

/** What the panel, the commands and each review share. */
export interface Parts {
  readonly context: vscode.ExtensionContext;
  readonly inbox: Inbox;
  readonly unwatched: UnwatchedTerminals;
  readonly markers: InboxIndicators;
  readonly terminals: TerminalCapture;
  readonly documents: ReadOnlyDocuments;
  readonly connection: ModelConnection;
  readonly consents: Consents;
  readonly redactor: () => Promise<Redactor>;
  /** The walkthrough's program lives in the extension's own storage, so it needs no open folder. */
  readonly sampleFolder: string;
}

/** What activation passes its events and calls on to. */
export interface Services extends Parts {
  readonly debugSessions: DebugSessions;
  readonly controller: PanelController;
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
  const markers = new InboxIndicators(inbox, unwatched);
  const launches = new RecordedLaunches();
  const terminals = new TerminalCapture(inbox, unwatched, launches);
  const documents = new ReadOnlyDocuments();
  const connection = new ModelConnection(context.secrets);
  const consents = new Consents(context.workspaceState);
  const sampleFolder = path.join(context.globalStorageUri.fsPath, 'sample');
  const redactor = (): Promise<Redactor> => workspaceRedactor(connection, inbox);
  const parts = {
    context,
    inbox,
    unwatched,
    markers,
    terminals,
    documents,
    connection,
    consents,
    redactor,
    sampleFolder,
  };
  setSampleFolder(sampleFolder);
  const kept = new KeptFailures(inbox, context.workspaceState, {
    redactor,
    rerun: (run, failure) => terminalRerun(run, failure, terminals.isRunning(run.commandKey)),
  });
  const controller = new PanelController(parts);
  redactLogWith(redactor);
  for (const terminal of vscode.window.terminals) void unwatched.opened(terminal);

  context.subscriptions.push(
    vscode.window.onDidOpenTerminal((terminal) => void unwatched.opened(terminal)),
    kept,
    launches,
    markers,
    documents,
    controller,
    registerRecordings(),
    notifyOfNewFailures(inbox),
    linkErrorLines(terminals, inbox, (capture) => controller.attempt(() => controller.debug(capture))),
  );
  return {
    ...parts,
    controller,
    debugSessions: new DebugSessions(inbox, launches),
    codeActions: offerCodeActions(markers),
    cellEnded: (cell, success) => cellEnded(inbox, cell, success),
    runCommand: commandRunner(parts, controller),
    shutDown: () => Promise.allSettled([kept.flush(), controller.shutDown()]),
    reportFailures: async (input) => reportFailures(inbox.entries, input, await redactor()),
  };
}
