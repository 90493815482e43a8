import * as vscode from 'vscode';
import { viewMessageSchema, type HostMessage, type ViewMessage } from '../../protocol/messages';
import type { PanelState } from '../../protocol/views';
import { panelViewId } from '../ids';
import { throttle } from '../throttle';
import { panelPage } from './page';

/** The webview: it posts the whole state out, and passes checked messages in. */
export class Panel implements vscode.WebviewViewProvider, vscode.Disposable {
  private view: vscode.WebviewView | undefined;
  readonly refresh = throttle(40, () => {
    if (!this.view) return;
    const state = this.state();
    // A question holds the work up, so it must show while the view is hidden too.
    // The editor hides a badge of 0, but keeps the last one when given undefined.
    const value = state.review?.question ? 1 : 0;
    if (value !== (this.view.badge?.value ?? 0))
      this.view.badge = { value, tooltip: value ? 'Waiting for your answer' : '' };
    void this.view.webview.postMessage({ kind: 'state', state } satisfies HostMessage);
  });

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly state: () => PanelState,
    private readonly onMessage: (message: ViewMessage) => void,
  ) {}

  resolveWebviewView(view: vscode.WebviewView): void {
    const assets = vscode.Uri.joinPath(this.extensionUri, 'dist', 'webview');
    this.view = view;
    view.webview.options = { enableScripts: true, localResourceRoots: [assets] };
    view.webview.html = panelPage(view.webview, assets);
    view.webview.onDidReceiveMessage((received: unknown) => {
      const message = viewMessageSchema.safeParse(received).data;
      if (message) this.onMessage(message);
    });
    view.onDidDispose(() => (this.view = undefined));
  }

  async reveal(): Promise<void> {
    await vscode.commands.executeCommand(`${panelViewId}.focus`);
  }

  dispose(): void {
    this.refresh.dispose();
  }
}
