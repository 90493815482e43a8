import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

/** The panel's page. Nothing loads from outside the extension, and no image loads at all. */
export function panelPage(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomBytes(16).toString('base64');
  const url = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; font-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${url('main.css')}">
    <title>Tracefix</title>
  </head>
  <body>
    <main id="app"></main>
    <script nonce="${nonce}" src="${url('main.js')}"></script>
  </body>
</html>`;
}
