import path from 'node:path';
import * as vscode from 'vscode';
import { searchLink } from '../../protocol/search-link';
import { uriOf } from '../workspace';

/** The browser does the fetching, and only after the user's click. */
export async function searchTheWeb(query: string): Promise<void> {
  // A Uri holds its query decoded, so these characters would come out as syntax.
  const words = query.replace(/[&#%+]/g, ' ');
  await vscode.env.openExternal(vscode.Uri.parse(searchLink(words)));
}

/** As a new, unsaved document: the user says where it goes. */
export async function openMarkdown(content: string): Promise<void> {
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'markdown', content }));
}

/** Copies the profile file out of Tracefix's own folder. */
export async function saveProfile(file: string, root: string): Promise<void> {
  const defaultUri = uriOf(root, path.basename(file));
  const target = await vscode.window.showSaveDialog({ title: 'Save the profile', defaultUri });
  if (target) await vscode.workspace.fs.copy(vscode.Uri.file(file), target, { overwrite: true });
}
