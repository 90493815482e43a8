import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { examplePath } from '../../system/assets';
import type { Recipe } from '../../system/recipe';
import type { TerminalCapture } from '../capture/terminals';
import { runInOwnTerminal } from '../entry/run-with-tracefix';
import { sampleFixedContext } from '../ids';
import { loadEngine } from '../load-engine';
import { realPath } from '../real-path';
import { requireTrust, setSampleFolder } from '../workspace';

const fileName = 'playlist.js';
const versionMs = 10_000;

/** The walkthrough's program with a typo. It lives in the extension's own storage, so it needs no open folder. */
export class Sample implements vscode.Disposable {
  private readonly folder: string;
  private onSave: vscode.Disposable | undefined;

  constructor(
    storage: string,
    private readonly terminals: TerminalCapture,
  ) {
    this.folder = path.join(storage, 'sample');
    setSampleFolder(this.folder);
  }

  /** Writes the program afresh, shows it and lets it crash. */
  async run(): Promise<void> {
    requireTrust();
    await mkdir(this.folder, { recursive: true });
    const source = await readFile(examplePath('node/typo.js'), 'utf8');
    const uri = vscode.Uri.file(path.join(this.folder, fileName));
    await writeFile(uri.fsPath, source);
    const { document } = await vscode.window.showTextDocument(uri, { viewColumn: sampleColumn(uri), preview: false });
    // The editor may still hold the text of an earlier round.
    if (document.getText() !== source) await vscode.commands.executeCommand('workbench.action.files.revert');
    this.onSave ??= vscode.workspace.onDidSaveTextDocument((saved) => {
      if (saved.uri.fsPath === uri.fsPath && saved.getText() !== source)
        void vscode.commands.executeCommand('setContext', sampleFixedContext, true);
    });
    await runInOwnTerminal(this.terminals, await recipeIn(realPath(this.folder)));
  }

  dispose(): void {
    this.onSave?.dispose();
  }
}

/** Beside the walkthrough, which stays in view. */
function sampleColumn({ fsPath }: vscode.Uri): vscode.ViewColumn {
  const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.fsPath === fsPath);
  return shown?.viewColumn ?? vscode.ViewColumn.Beside;
}

/** With the user's Node if there is one, and else the editor's own. */
async function recipeIn(cwd: string): Promise<Recipe> {
  const engine = await loadEngine();
  const usual: Recipe = { command: { kind: 'argv', argv: ['node', fileName] }, cwd, env: {} };
  const options = { cwd, env: engine.recipeEnvironment(usual), timeoutMs: versionMs };
  const version = await engine
    .runCommand({ kind: 'argv', argv: ['node', '--version'] }, options, new AbortController().signal)
    .catch(() => undefined);
  if (Number(/^v(\d+)/.exec(version?.output ?? '')?.[1]) >= 20) return usual;
  return { command: { kind: 'argv', argv: [process.execPath, fileName] }, cwd, env: { ELECTRON_RUN_AS_NODE: '1' } };
}
