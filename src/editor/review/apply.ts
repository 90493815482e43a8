import * as vscode from 'vscode';
import { applyPatch, guardApply, rebasePatch, textEdits, type FileChange, type Patch } from '../../patch';
import { TracefixError } from '../../system/errors';
import type { Capture } from '../inbox/capture';
import { snapshotProject, uriOf } from '../workspace';

interface OpenChange {
  readonly change: FileChange;
  readonly uri: vscode.Uri;
  /** Undefined for a new file. */
  readonly document: vscode.TextDocument | undefined;
}

/**
 * Applies and saves a patch, merged with whatever the user has typed since it was made.
 * Gives the patch as applied; `moved` says that it had to be merged.
 */
export async function applyInEditor(
  root: string,
  proposed: Patch,
  cells?: Capture['cells'],
): Promise<{ patch: Patch; moved: boolean }> {
  const project = snapshotProject(root, cells);
  const rebased = await rebasePatch(project, proposed);
  const changes = await Promise.all(
    rebased.patch.changes.map(async (change): Promise<OpenChange> => {
      const uri = uriOf(root, change.renamedFrom ?? change.path, cells);
      return {
        change,
        uri,
        document: change.before === null ? undefined : await vscode.workspace.openTextDocument(uri),
      };
    }),
  );
  for (const each of changes) refuseIfSavingWouldDamage(each);
  const files = changes.filter(({ uri }) => uri.scheme === 'file');
  const onDisk: Patch = { changes: files.map(({ change }) => change) };

  if (files.every(editorCanWrite)) {
    await guardApply(project, onDisk, () => editAndSave(changes));
  } else {
    for (const { document } of files) if (document?.isDirty) await save(document);
    await applyPatch({ root, overlay: new Map() }, onDisk);
    await editAndSave(changes.filter((each) => !files.includes(each)));
  }
  return rebased;
}

/** The editor rewrites mixed line endings and misreads legacy encodings, so those files are written byte by byte. */
function editorCanWrite({ change, document }: OpenChange): boolean {
  return change.after !== null && !change.renamedFrom && (!document || document.getText() === change.before);
}

function refuseIfSavingWouldDamage({ change, document }: OpenChange): void {
  if (!document?.isDirty || !document.getText().includes('\uFFFD')) return;
  throw new TracefixError(
    'encoding',
    `${change.path} has unsaved changes and characters that the editor could not decode, which saving would lose.`,
    'Save or revert it yourself, or reopen it with the right encoding, then try again.',
  );
}

/** One workspace edit, so that one Undo takes it all back. */
async function editAndSave(changes: readonly OpenChange[]): Promise<void> {
  if (changes.length === 0) return;
  const edit = new vscode.WorkspaceEdit();
  const typedMeanwhile = new TracefixError(
    'patch-conflict',
    'A file changed while the patch was being applied.',
    'Try again.',
  );
  for (const { change, uri, document } of changes) {
    const after = change.after ?? '';
    if (!document) edit.createFile(uri, { contents: Buffer.from(after) });
    else if (document.getText() !== change.before) throw typedMeanwhile;
    else {
      for (const { start, end, text } of textEdits(change.before, after)) {
        edit.replace(uri, new vscode.Range(document.positionAt(start), document.positionAt(end)), text);
      }
    }
  }
  if (!(await vscode.workspace.applyEdit(edit))) throw typedMeanwhile;
  try {
    for (const { document } of changes) if (document) await save(document);
  } catch (error) {
    await takeBack(changes);
    throw error;
  }
}

/** All files or none: a buffer that could not be saved loses the patch again. The journal restores those that were. */
async function takeBack(changes: readonly OpenChange[]): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  for (const { change, uri, document } of changes) {
    if (!document?.isDirty || document.getText() !== change.after) continue;
    edit.replace(uri, new vscode.Range(0, 0, document.lineCount, 0), change.before ?? '');
  }
  await vscode.workspace.applyEdit(edit);
}

async function save(document: vscode.TextDocument): Promise<void> {
  const notebook = vscode.workspace.notebookDocuments.find((open) =>
    open.getCells().some((cell) => cell.document === document),
  );
  if (notebook) {
    if (!notebook.isUntitled) await notebook.save();
    return;
  }
  // A plain save would run formatters and trim whitespace, and so change bytes that were never verified.
  // The command that skips them works on the active editor only.
  await vscode.window.showTextDocument(document, { preview: false });
  if (vscode.window.activeTextEditor?.document === document) {
    await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
  }
  if (document.isDirty && !(await document.save()) && document.isDirty) {
    throw new TracefixError(
      'not-saved',
      `The editor could not save ${vscode.workspace.asRelativePath(document.uri)}.`,
      'Check that the file is writable, then try again.',
    );
  }
}
