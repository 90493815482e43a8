import * as vscode from 'vscode';

/** In a remote window the editor rewrites a frame's path into a URI. */
export function plainPath(printed: string): string {
  return /^(?:vscode-remote|file):\/\//.test(printed)
    ? vscode.Uri.parse(printed).with({ scheme: 'file', authority: '' }).fsPath
    : printed;
}
