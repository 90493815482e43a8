import * as vscode from 'vscode';
import type { Patch } from '../../patch/patch';
import type { Capture } from '../inbox/capture';
import { loadEngine } from '../load-engine';
import { projectPathOf, uriOf } from '../workspace';

/**
 * Calls `onStale` when the user types anywhere in the project, or a patched file changes on disk.
 * Going between the patch's own two sides, as Accept and Undo do, is no change.
 */
export function watchForChanges(
  root: string,
  cells: Capture['cells'],
  patch: () => Patch | null,
  onStale: () => void,
): vscode.Disposable {
  const sidesOf = (file: string): (string | null)[] =>
    (patch()?.changes ?? []).flatMap(({ path, renamedFrom, before, after }) =>
      path === file || renamedFrom === file ? [before, after, ...(renamedFrom ? [null] : [])] : [],
    );
  // The editor evens out line endings, and may decode anything past ASCII differently.
  const loosely = (text: string | null): string | null => text && text.replace(/\r|[^\0-\x7f]/g, '');
  const onDiskChange = async (uri: vscode.Uri): Promise<void> => {
    const file = projectPathOf(root, uri) ?? '';
    const sides = sidesOf(file);
    if (sides.length === 0) return;
    const text = await (await loadEngine()).readSource({ root, overlay: new Map() }, file).catch(() => undefined);
    if (text === undefined || !sides.includes(text)) onStale();
  };
  const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(uriOf(root, ''), '**'));
  return vscode.Disposable.from(
    watcher,
    ...[watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete].map((event) =>
      event((uri) => void onDiskChange(uri)),
    ),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const file = projectPathOf(root, document.uri, cells);
      if (!file || contentChanges.length === 0) return;
      const sides = sidesOf(file);
      if (sides.length === 0 || !sides.map(loosely).includes(loosely(document.getText()))) onStale();
    }),
  );
}
