import * as vscode from 'vscode';
import { commandIds, entryPointTitle } from '../ids';
import { readSetting, writeUserSetting } from '../settings';
import type { InboxEntry, Inbox } from './inbox';

const turnOff = "Don't Show Again";
const quietMs = 30_000;

/** The pop-up for users who turn it on: new failures only, and never a burst of them. */
export function notifyOfNewFailures(inbox: Inbox): vscode.Disposable {
  let shownAt = -Infinity;
  const notify = async ({ id }: InboxEntry): Promise<void> => {
    if (Date.now() - shownAt < quietMs || !readSetting('notifyOnFailure')) return;
    shownAt = Date.now();
    // A pop-up renders links, so the program's own text stays out of it.
    const choice = await vscode.window.showWarningMessage('Tracefix saw a new failure.', entryPointTitle, turnOff);
    if (choice === entryPointTitle) await vscode.commands.executeCommand(commandIds.debugEntry, id);
    else if (choice === turnOff) await writeUserSetting('notifyOnFailure', false);
  };
  return inbox.onChange((added) => {
    // The only error here is a setting that is not a boolean, which counts as off.
    if (added) notify(added).catch(() => undefined);
  });
}
