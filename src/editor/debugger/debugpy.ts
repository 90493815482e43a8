import * as vscode from 'vscode';
import type { DebugpyOptions } from '../../debugger/port';

/** Lends the debugpy of the Python Debugger extension, and asks before a private copy is installed. */
export function debugpyOptions(): DebugpyOptions {
  const extension = vscode.extensions.getExtension('ms-python.debugpy');
  return {
    extensionFolders: extension ? [extension.extensionPath] : [],
    async approveInstall(command) {
      const detail = `Tracefix needs it to debug Python, and found none. Your environment is not changed.\n\n${command}`;
      const question = 'Install a private copy of debugpy?';
      return (await vscode.window.showInformationMessage(question, { modal: true, detail }, 'Install')) === 'Install';
    },
  };
}
