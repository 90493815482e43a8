import * as vscode from 'vscode';
import { headline, makeFailure } from '../../failures';
import type { Language } from '../../failures/failure';
import { commandIds, entryPointTitle } from '../ids';
import type { Capture } from '../inbox/capture';
import { diagnosticSource, type InboxIndicators } from '../inbox/markers';
import { checkerRerun } from '../recipes/checker';
import { realPath } from '../real-path';

const languages: Readonly<Record<string, Language>> = {
  ...Object.fromEntries(
    ['javascript', 'javascriptreact', 'typescript', 'typescriptreact'].map((id) => [id, 'javascript']),
  ),
  ...Object.fromEntries(
    (['python', 'java', 'go', 'rust', 'c', 'cpp', 'csharp', 'ruby', 'php', 'swift'] as const).map((id) => [id, id]),
  ),
};

/** Offers "Debug with AI" on a captured failure's line, and on any other error in the Problems panel. */
export function offerCodeActions(markers: InboxIndicators): vscode.CodeActionProvider {
  const provideCodeActions = (
    document: vscode.TextDocument,
    range: vscode.Range,
    context: vscode.CodeActionContext,
  ): vscode.CodeAction[] => {
    const errors = context.diagnostics.filter(({ severity }) => severity === vscode.DiagnosticSeverity.Error);
    const offers = [
      ...markers.entriesAt(document.uri, range).map((entry) => ({
        about: headline(entry.capture.failure),
        diagnostics: errors.filter(({ source }) => source === diagnosticSource),
        command: { command: commandIds.debugEntry, arguments: [entry.id] },
      })),
      ...errors
        .filter(({ source }) => source !== diagnosticSource && document.uri.scheme === 'file')
        .map((error) => ({
          about: error.message,
          diagnostics: [error],
          command: { command: commandIds.debugProblem, arguments: [document.uri, error] },
        })),
    ];
    return offers.map(({ about, diagnostics, command }, index) => {
      const title = index === 0 ? entryPointTitle : `${entryPointTitle}: ${about.split('\n')[0]?.slice(0, 60)}`;
      return Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), {
        diagnostics,
        command: { ...command, title },
      });
    });
  };
  return { provideCodeActions };
}

export async function captureFromProblem(
  uri: vscode.Uri,
  { range, message, source, code }: vscode.Diagnostic,
): Promise<Capture> {
  const document = await vscode.workspace.openTextDocument(uri);
  const file = realPath(uri.fsPath);
  const frame = { file, line: range.start.line + 1, column: range.start.character + 1, library: false };
  const rule = [source, typeof code === 'object' ? code.value : code].filter((part) => part !== undefined).join(' ');
  const text = `${vscode.workspace.asRelativePath(uri, false)}:${frame.line}:${frame.column}: error: ${message}${rule && ` (${rule})`}`;
  return {
    failure: makeFailure({
      language: languages[document.languageId] ?? 'unknown',
      type: null,
      message,
      frames: [frame],
      text,
    }),
    source: 'problem',
    origin: 'diagnostic',
    label: `Problem from ${source ?? 'the editor'}`,
    rerun: () => checkerRerun(source, file),
  };
}
