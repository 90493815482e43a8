import * as vscode from 'vscode';
import type { Services } from '../services';
import type { FirstUse } from './first-use';

/** Hears every source of failures from the start, and passes each event on to the services. */
export function listenForFailures(services: FirstUse<Services>): vscode.Disposable[] {
  return [
    vscode.window.onDidStartTerminalShellExecution((event) => {
      // A late reader misses output. The stream keeps it until the services are there.
      const output = event.execution.read();
      services.send(({ terminals }) => void terminals.follow(event, output));
    }),
    vscode.window.onDidEndTerminalShellExecution((event) =>
      services.sendIfUsed(({ terminals }) => terminals.executionEnded(event)),
    ),
    vscode.window.onDidCloseTerminal((terminal) => services.sendIfUsed(({ terminals }) => terminals.closed(terminal))),
    vscode.tasks.onDidStartTask(({ execution }) => services.send(({ terminals }) => terminals.tasks.add(execution))),
    vscode.debug.registerDebugConfigurationProvider('*', {
      // The launch must go ahead whatever happens here.
      resolveDebugConfigurationWithSubstitutedVariables: (folder, configuration) =>
        services
          .get()
          .then(({ debugSessions }) => debugSessions.launches.withProbes(configuration, folder?.uri.fsPath))
          .catch(() => configuration),
    }),
    vscode.debug.registerDebugAdapterTrackerFactory('*', {
      createDebugAdapterTracker(session) {
        services.send(({ debugSessions }) => debugSessions.started(session));
        return {
          onDidSendMessage: (message: unknown) =>
            services.send(({ debugSessions }) => debugSessions.fromAdapter(session, message)),
          onWillReceiveMessage: (message: unknown) =>
            services.send(({ debugSessions }) => debugSessions.toAdapter(session, message)),
        };
      },
    }),
    vscode.debug.onDidTerminateDebugSession((session) =>
      services.sendIfUsed(({ debugSessions }) => debugSessions.ended(session)),
    ),
    vscode.workspace.onDidChangeNotebookDocument(({ cellChanges }) => {
      for (const { cell, executionSummary } of cellChanges) {
        // The summary's `success` is set once, when the execution ends and its outputs are in place.
        const success = executionSummary?.success;
        if (success !== undefined) services.send(({ cellEnded }) => cellEnded(cell, success));
      }
    }),
  ];
}
