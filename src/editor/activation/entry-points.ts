import * as vscode from 'vscode';
import { commandIds, failuresToolName, panelViewId, type CommandName } from '../ids';
import type { Services } from '../services';
import type { FirstUse } from './first-use';

/** Registers what the user or the chat can call. Each call loads the services. */
export function registerEntryPoints(services: FirstUse<Services>): vscode.Disposable[] {
  return [
    ...(Object.keys(commandIds) as CommandName[]).map((name) =>
      vscode.commands.registerCommand(commandIds[name], async (...args: unknown[]) =>
        (await services.get()).runCommand(name, args),
      ),
    ),
    vscode.window.registerWebviewViewProvider(
      panelViewId,
      { resolveWebviewView: async (view) => (await services.get()).controller.panel.resolveWebviewView(view) },
      // Keeps a half-typed note or paste when the user looks at another view.
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
    vscode.languages.registerCodeActionsProvider(
      [{ scheme: 'file' }, { scheme: 'vscode-notebook-cell' }],
      {
        async provideCodeActions(document, range, context, token) {
          // The editor asks at every move of the cursor.
          const isOnError = context.diagnostics.some(({ severity }) => severity === vscode.DiagnosticSeverity.Error);
          const loaded = isOnError ? await services.get() : services.ready;
          return loaded?.codeActions.provideCodeActions(document, range, context, token);
        },
      },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    vscode.lm.registerTool(failuresToolName, {
      prepareInvocation: () => ({ invocationMessage: 'Reading the failures that Tracefix has captured' }),
      async invoke({ input }) {
        const report = await (await services.get()).reportFailures(input);
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(report)]);
      },
    }),
  ];
}
