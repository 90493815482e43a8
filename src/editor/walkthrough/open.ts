import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { walkthroughId } from '../ids';

const waitsMs = [250, 500, 1000, 0];

/** A window reads extensions' walkthroughs only as it first opens one, and shows its own meanwhile. */
export async function openWalkthrough(): Promise<void> {
  for (const waitMs of waitsMs) {
    await vscode.commands.executeCommand('workbench.action.openWalkthrough', `tracefix.tracefix#${walkthroughId}`);
    await sleep(waitMs);
    if (vscode.window.tabGroups.activeTabGroup.activeTab?.label.includes('Tracefix')) return;
  }
}
