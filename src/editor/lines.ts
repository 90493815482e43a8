import * as vscode from 'vscode';

/** Where a line, counted from 1, is once the user has typed above it. */
export function lineAfterEdits(line: number, edits: readonly vscode.TextDocumentContentChangeEvent[]): number {
  return edits.reduce((at, { range, text }) => {
    if (range.end.isAfter(new vscode.Position(Math.max(0, at - 1), 0))) return at;
    return at + text.split('\n').length - 1 - (range.end.line - range.start.line);
  }, line);
}

export async function showLine(uri: vscode.Uri, line: number): Promise<void> {
  await vscode.window.showTextDocument(uri, { selection: new vscode.Range(line - 1, 0, line - 1, 0) });
}
