import * as vscode from 'vscode';
import type { FileChange } from '../../patch/patch';

const scheme = 'tracefix';

/** Read-only documents: the two sides of a diff, and the requests that went to the model. */
export class ReadOnlyDocuments implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private nextId = 1;
  private readonly registration = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: ({ query }) => this.texts.get(query),
    }),
  );

  async showDiff({ path, renamedFrom, before, after }: FileChange): Promise<void> {
    const sides = [this.add(renamedFrom ?? path, before ?? ''), this.add(path, after ?? '')];
    await vscode.commands.executeCommand('vscode.diff', ...sides, `${path} (Tracefix)`);
  }

  async showText(name: string, text: string): Promise<void> {
    await vscode.window.showTextDocument(this.add(name, text));
  }

  dispose(): void {
    this.registration.dispose();
  }

  private add(name: string, text: string): vscode.Uri {
    const query = String(this.nextId++);
    this.texts.set(query, text);
    // The editor asks for a text once, so only the newest few are needed.
    this.texts.delete(String(Number(query) - 20));
    return vscode.Uri.from({ scheme, path: `/${name}`, query });
  }
}
