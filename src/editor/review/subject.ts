import path from 'node:path';
import * as vscode from 'vscode';
import { fileOutside } from '../../engine/outside';
import { TracefixError } from '../../system/errors';
import type { Capture } from '../inbox/capture';
import { locateCapture, rootHolding, workspaceRoots } from '../workspace';
import type { Subject } from './review';

/** Finds the folder and line that a failure belongs to. Undefined when the user declines to choose between files. */
export async function findSubject(capture: Capture, ownChanges: boolean): Promise<Subject | undefined> {
  const [firstRoot] = workspaceRoots();
  if (!firstRoot) {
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
  switch (located.kind) {
    case 'found':
      return {
        capture,
        ownChanges,
        root: located.root,
        place: { path: located.path, line: located.line, column: located.column },
      };
    case 'none':
    case 'outside':
      return { capture, ownChanges, root: (capture.cwd && rootHolding(capture.cwd)) || firstRoot, place: undefined };
    case 'ambiguous': {
      const items = located.choices.map((choice) => ({
        label: `${choice.path}:${choice.line}`,
        description: path.basename(choice.root),
        choice,
      }));
      const title = `Which file is ${capture.failure.location?.file ?? 'the failure in'}?`;
      const choice = (await vscode.window.showQuickPick(items, { title, ignoreFocusOut: true }))?.choice;
      return choice && { capture, ownChanges, root: choice.root, place: { path: choice.path, line: choice.line } };
    }
  }
}
