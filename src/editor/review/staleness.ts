import { stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Patch } from '../../patch/patch';
import type { Project } from '../../system/project';
import type { Capture } from '../inbox/capture';
import { loadEngine } from '../load-engine';
import { projectPathOf, snapshotProject, uriOf } from '../workspace';

// A running program writes logs and caches all the time. Only code and configuration count on disk.
const decidesTheRun =
  /\.(?:pyi?|[cm]?[jt]sx?|go|java|rs|c|cc|cpp|h|hpp|cs|rb|php|swift|sh|json|toml|ya?ml|ini|cfg|env)$/;
const notTheUsers = /(?:^|\/)(?:\.[^/]+|node_modules|venv|__pycache__|dist|out|build|target|coverage)\//;

/**
 * Calls `onStale` when the project stops being its last snapshot: the user types in it, or its code changes on disk.
 * Going between the patch's own two sides, as Accept and Undo do, is no change.
 */
export class Snapshots implements vscode.Disposable {
  private last: { readonly project: Project; readonly takenAt: number } | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly root: string,
    private readonly cells: Capture['cells'],
    private readonly patch: () => Patch | null,
    private readonly onStale: () => void,
  ) {
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(uriOf(root, ''), '**'));
    const diskEvents = [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete];
    this.subscriptions = vscode.Disposable.from(
      watcher,
      ...diskEvents.map((event) => event((uri) => void this.changedOnDisk(uri))),
      vscode.workspace.onDidChangeTextDocument((event) => this.changedInEditor(event)),
    );
  }

  take(): Project {
    this.last = { project: snapshotProject(this.root, this.cells), takenAt: Date.now() };
    return this.last.project;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** The texts that `file` may have without the verdict being in question. */
  private knownTexts(file: string): (string | null)[] {
    const unsaved = this.last?.project.overlay.get(file);
    const sides = (this.patch()?.changes ?? []).flatMap(({ path, renamedFrom, before, after }) =>
      path === file || renamedFrom === file ? [before, after, ...(renamedFrom ? [null] : [])] : [],
    );
    return unsaved === undefined ? sides : [unsaved, ...sides];
  }

  private changedInEditor({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const file = projectPathOf(this.root, document.uri, this.cells);
    if (!file || contentChanges.length === 0) return;
    const text = document.getText();
    // The editor evens out line endings, and shows a legacy encoding's letters as U+FFFD.
    const ignored = text.includes('\uFFFD') ? /\r|\P{ASCII}/gu : /\r/g;
    const loosely = (some: string | null): string | undefined => some?.replace(ignored, '');
    if (!this.knownTexts(file).map(loosely).includes(loosely(text))) this.onStale();
  }

  private async changedOnDisk(uri: vscode.Uri): Promise<void> {
    const file = projectPathOf(this.root, uri) ?? '';
    const known = this.knownTexts(file);
    if (known.length === 0 && (!decidesTheRun.test(file) || notTheUsers.test(file))) return;
    // Events come late, so one may tell of a change that the snapshot already holds.
    const changedAt = (await stat(uri.fsPath).catch(() => undefined))?.ctimeMs ?? Infinity;
    if (!this.last || changedAt < this.last.takenAt) return;
    const onDisk = { root: this.root, overlay: new Map<string, string>() };
    const text = await (await loadEngine()).readSource(onDisk, file).catch(() => undefined);
    if (text === undefined || !known.includes(text)) this.onStale();
  }
}
