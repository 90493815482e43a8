import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { SavedInvestigation, Place } from '../../engine/api';
import { fileOutside } from '../../context/outside';
import type { ReviewTask } from '../../protocol/views';
import { TracefixError } from '../../system/errors';
import type { Capture } from '../inbox/capture';
import type { Inbox } from '../inbox/inbox';
import { captureFromRecord } from '../recipes/saved';
import { readSurroundings } from '../recipes/surroundings';
import { locateCapture, rootHolding, workspaceRoots } from '../workspace';

export interface ReviewSubject {
  readonly capture: Capture;
  readonly root: string;
  readonly place: Place | undefined;
  readonly task: ReviewTask;
}

/** Finds the folder and line that a failure belongs to. Undefined when the user declines to choose between files. */
export async function findSubject(capture: Capture, task: ReviewTask): Promise<ReviewSubject | undefined> {
  const likelyRoot = (capture.cwd && rootHolding(capture.cwd)) || workspaceRoots()[0];
  if (!likelyRoot) {
    throw new TracefixError(
      'no-folder',
      'No folder is open, so there is no code to read.',
      "Open the program's folder, then try again.",
    );
  }
  const located = await locateCapture(capture);
  const outside = fileOutside(capture.failure, located);
  if (outside) {
    throw new TracefixError(
      'frame-outside',
      `The failure is in ${outside}, which is outside this workspace.`,
      'Add the folder that holds that code to the workspace, then try again.',
    );
  }
  if (located.kind === 'none' || located.kind === 'outside')
    return { capture, task, root: likelyRoot, place: undefined };
  if (located.kind === 'found') {
    const { root, path, line, column } = located;
    return { capture, task, root, place: { path, line, column } };
  }
  const items = located.choices.map(({ root, path, line }) => ({
    label: `${path}:${line}`,
    description: basename(root),
    subject: { capture, task, root, place: { path, line } },
  }));
  const title = `Which file is ${capture.failure.location?.file ?? 'the failure in'}?`;
  return (await vscode.window.showQuickPick(items, { title, ignoreFocusOut: true }))?.subject;
}

export async function subjectOfRecord(record: SavedInvestigation, inbox: Inbox): Promise<ReviewSubject> {
  const { root } = record;
  const capture = captureFromRecord(record, inbox.listedAndCleared, (startedBy) => readSurroundings(startedBy, root));
  const located = await locateCapture(capture);
  const isHere = located.kind === 'found' && located.root === root;
  return { capture, root, task: 'fix', place: isHere ? { path: located.path, line: located.line } : undefined };
}
