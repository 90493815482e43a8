import path from 'node:path';
import * as vscode from 'vscode';
import { locateFailure, type Located } from '../context/locate';
import { TracefixError } from '../system/errors';
import { pathWithin, type Project } from '../system/project';
import type { Capture } from './inbox/capture';
import { realPath } from './real-path';

interface Folder {
  readonly uri: vscode.Uri;
  readonly root: string;
}

let sampleFolder: string | undefined;

/** The walkthrough's folder counts as open for its own files and failures, and for nothing else. */
export function setSampleFolder(folder: string): void {
  sampleFolder = folder;
}

function openFolders(): Folder[] {
  const onDisk = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  return onDisk.map(({ uri }) => ({ uri, root: realPath(uri.fsPath) }));
}

function folders(): Folder[] {
  const sample = sampleFolder ? [{ uri: vscode.Uri.file(sampleFolder), root: realPath(sampleFolder) }] : [];
  return [...openFolders(), ...sample];
}

/** The open folders, with links resolved as the engine needs them. */
export function workspaceRoots(): string[] {
  return openFolders().map(({ root }) => root);
}

/** What tells a folder from the other open ones. Null when it is the only one. */
export function folderLabel(root: string): string | null {
  const roots = workspaceRoots();
  if (roots.length < 2) return null;
  const name = path.basename(root);
  const isShared = roots.some((other) => other !== root && path.basename(other) === name);
  return isShared ? `${path.basename(path.dirname(root))}/${name}` : name;
}

/** The innermost open folder that holds `file`. */
export function rootHolding(file: string): string | undefined {
  const real = realPath(file);
  const holding = folders().flatMap(({ root }) => (pathWithin(root, real) === undefined ? [] : root));
  return holding.sort((a, b) => b.length - a.length)[0];
}

/** The open folder that the user is working in. */
export function activeRoot(): string {
  const active = vscode.window.activeTextEditor?.document.uri.fsPath;
  const root = (active && rootHolding(active)) || workspaceRoots()[0];
  if (!root) throw new TracefixError('no-folder', 'No folder is open.', "Open the program's folder, then try again.");
  return root;
}

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted)
    throw new TracefixError('untrusted', 'Nothing runs in an untrusted workspace.', 'Trust it first.');
}

/** The URI under which the editor knows a project file, which differs when its folder was opened through a link. */
export function uriOf(root: string, file: string, cells?: Capture['cells']): vscode.Uri {
  const folder = folders().find((candidate) => candidate.root === root)?.uri ?? vscode.Uri.file(root);
  return cells?.get(path.join(root, file))?.uri ?? vscode.Uri.joinPath(folder, file);
}

/** The reverse of `uriOf`. */
export function projectPathOf(root: string, uri: vscode.Uri, cells?: Capture['cells']): string | undefined {
  for (const [file, cell] of cells ?? []) if (cell.uri.toString() === uri.toString()) return pathWithin(root, file);
  if (uri.scheme !== 'file') return undefined;
  return pathWithin(uriOf(root, '').fsPath, uri.fsPath) ?? pathWithin(root, uri.fsPath);
}

/** The project as the user sees it now: unsaved buffers and notebook cells stand in for the disk. */
export function snapshotProject(root: string, cells?: Capture['cells']): Project {
  const overlay = new Map<string, string>();
  const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty);
  for (const document of [...unsaved, ...(cells?.values() ?? [])]) {
    const file = projectPathOf(root, document.uri, cells);
    if (file && !document.isClosed) overlay.set(file, document.getText());
  }
  const encodings = new Map<string, string>();
  for (const { uri, encoding } of vscode.workspace.textDocuments) {
    const file = encoding === 'utf8' ? undefined : projectPathOf(root, uri);
    if (file) encodings.set(file, encoding);
  }
  return { root, overlay, encodings };
}

/** Where a captured failure is, across all open folders. */
export function locateCapture({ failure, cwd, cells }: Capture): Promise<Located> {
  const roots = cwd && sampleFolder && cwd === realPath(sampleFolder) ? [cwd] : workspaceRoots();
  const overlay = new Map<string, string>();
  for (const root of roots) {
    for (const [file, text] of snapshotProject(root, cells).overlay)
      if (text !== null) overlay.set(path.join(root, file), text);
  }
  return locateFailure(failure, { roots, cwd, overlay });
}
