import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { examplePath } from '../../system/assets';
import { recipeEnvironment } from '../../system/environment';
import { runCommand } from '../../system/process';
import type { Recipe } from '../../system/recipe';
import { runInOwnTerminal } from '../entry/run-with-tracefix';
import { sampleFixedContext } from '../ids';
import { realPath } from '../real-path';
import type { Parts } from '../services';
import { requireTrust } from '../workspace';
import { stopOpeningWalkthrough } from './open';

const fileName = 'playlist.js';
const versionMs = 10_000;

let onSave: vscode.Disposable | undefined;

/** Writes the walkthrough's program afresh, shows it and lets it crash. */
export async function runSample({ context, terminals, sampleFolder: folder }: Parts): Promise<void> {
  requireTrust();
  await stopOpeningWalkthrough();
  await mkdir(folder, { recursive: true });
  const source = await readFile(examplePath('node/typo.js'), 'utf8');
  const uri = vscode.Uri.file(path.join(folder, fileName));
  await writeFile(uri.fsPath, source);
  // This starts processes, which should not fall into the editor's busy moment of opening a file.
  const recipe = await recipeIn(realPath(folder));
  const { document } = await vscode.window.showTextDocument(uri, { viewColumn: sampleColumn(uri), preview: false });
  // The editor may still hold the text of an earlier round.
  if (document.getText() !== source) await vscode.commands.executeCommand('workbench.action.files.revert');
  const noticeFix = (saved: vscode.TextDocument): void => {
    if (saved.uri.fsPath === uri.fsPath && saved.getText() !== source)
      void vscode.commands.executeCommand('setContext', sampleFixedContext, true);
  };
  onSave ??= vscode.workspace.onDidSaveTextDocument(noticeFix, undefined, context.subscriptions);
  runInOwnTerminal(terminals, recipe);
}

/** Beside the walkthrough, which stays in view. */
function sampleColumn({ fsPath }: vscode.Uri): vscode.ViewColumn {
  const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.fsPath === fsPath);
  return shown?.viewColumn ?? vscode.ViewColumn.Beside;
}

/** With the user's Node if there is one, and else the editor's own. */
async function recipeIn(cwd: string): Promise<Recipe> {
  const usual: Recipe = { command: { kind: 'argv', argv: ['node', fileName] }, cwd, env: {} };
  const options = { cwd, env: recipeEnvironment(usual), timeoutMs: versionMs };
  const version = await runCommand(
    { kind: 'argv', argv: ['node', '--version'] },
    options,
    new AbortController().signal,
  ).catch(() => undefined);
  if (Number(/^v(\d+)/.exec(version?.output ?? '')?.[1]) >= 20) return usual;
  return { command: { kind: 'argv', argv: [process.execPath, fileName] }, cwd, env: { ELECTRON_RUN_AS_NODE: '1' } };
}
