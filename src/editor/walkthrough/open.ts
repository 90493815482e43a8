import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { walkthroughId } from '../ids';

const waitsMs = [250, 500, 1000, 0];

/** A window reads extensions' walkthroughs only as it first opens one, and shows its own meanwhile. */
export async function openWalkthrough(): Promise<void> {
  const activeTab = (): vscode.Tab | undefined => vscode.window.tabGroups.activeTabGroup.activeTab;
  const earlier = activeTab();
  for (const waitMs of waitsMs) {
    await vscode.commands.executeCommand('workbench.action.openWalkthrough', `tracefix.tracefix#${walkthroughId}`);
    await sleep(waitMs);
    const tab = activeTab();
    // Another try would pull the walkthrough over a file that was opened meanwhile, such as the sample.
    const hasMovedOn = tab !== earlier && tab?.input instanceof vscode.TabInputText;
    if (hasMovedOn || tab?.label.includes('Tracefix')) return;
  }
}
