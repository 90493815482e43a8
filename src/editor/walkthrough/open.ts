import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { walkthroughId } from '../ids';

const waitsMs = [250, 500, 1000, 0];

let isWanted = false;
let lastTry: Thenable<unknown> | undefined;

/** A window reads extensions' walkthroughs only as it first opens one, and shows its own meanwhile. */
export async function openWalkthrough(): Promise<void> {
  isWanted = true;
  for (const waitMs of waitsMs) {
    lastTry = vscode.commands.executeCommand('workbench.action.openWalkthrough', `tracefix.tracefix#${walkthroughId}`);
    await lastTry;
    await sleep(waitMs);
    if (!isWanted || vscode.window.tabGroups.activeTabGroup.activeTab?.label.includes('Tracefix')) return;
  }
}

/** Call before opening a file from the walkthrough, which another try would cover. */
export async function stopOpeningWalkthrough(): Promise<void> {
  isWanted = false;
  await Promise.allSettled([lastTry]);
}
