import * as vscode from 'vscode';
import { readAllowed, writeAllowed } from '../../system/allowed-store';
import { folderLabel, workspaceRoots } from '../workspace';

/** Lists what reruns may always reach in the open folders, and withdraws what the user picks. */
export async function showPermissions(): Promise<void> {
  const folders = await Promise.all(workspaceRoots().map(async (root) => ({ root, allowed: await readAllowed(root) })));
  const items = folders.flatMap(({ root, allowed }) =>
    allowed.map((label) => ({ label, description: folderLabel(root) ?? undefined, root })),
  );
  if (items.length === 0)
    return void vscode.window.showInformationMessage('You have given no lasting permissions in this project.');
  const options = {
    title: 'Servers, files and programs that you always allow',
    placeHolder: 'Pick the permissions to remove',
    canPickMany: true,
  } as const;
  const picked = (await vscode.window.showQuickPick(items, options)) ?? [];
  for (const { root, allowed } of folders) {
    const kept = allowed.filter((target) => !picked.some((item) => item.root === root && item.label === target));
    if (kept.length < allowed.length) await writeAllowed(root, kept);
  }
}

export async function withdrawAllPermissions(): Promise<void> {
  for (const root of workspaceRoots()) await writeAllowed(root, []);
}
