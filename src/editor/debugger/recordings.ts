import { randomUUID } from 'node:crypto';
import path from 'node:path';
import * as vscode from 'vscode';
import { hidden } from '../../debugger/recordings/previews';
import type { OpenRecording } from '../../debugger/recordings/views';
import type { Recording } from '../../failures/recording';
import { markerPattern } from '../../system/secrets/marker';
import { recordingDebugType } from '../ids';

/** A launch configuration holds only an id, since other extensions can read it. */
const openRecordings = new Map<unknown, OpenRecording>();

/** Whether the file, as the editor has it, is the recorded text but for the secrets that were taken out of that. */
async function isUnchanged(file: string, recorded: string): Promise<boolean> {
  try {
    const lines = (await vscode.workspace.openTextDocument(file)).getText().split(/\r?\n/);
    const before = recorded.replace(/^\uFEFF/, '').split(/\r?\n/);
    return (
      lines.length === before.length &&
      before.every((line, index) => line === lines[index] || line.includes(hidden) || line.search(markerPattern) >= 0)
    );
  } catch {
    return false;
  }
}

const sessions = new Set<vscode.DebugSession>();

export function registerRecordings(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.debug.registerDebugAdapterDescriptorFactory(recordingDebugType, {
      async createDebugAdapterDescriptor(session) {
        const { configuration } = session;
        sessions.add(session);
        const { RecordingAdapter } = await import('../../debugger/recordings/adapter');
        return new vscode.DebugAdapterInlineImplementation(
          new RecordingAdapter(() => openRecordings.get(configuration.recordingId)),
        );
      },
    }),
    vscode.debug.onDidTerminateDebugSession((session) => {
      sessions.delete(session);
      openRecordings.delete(session.configuration.recordingId);
    }),
  );
}

/** Opens a redacted recording in the debug view, in place of any other. `root` is the folder that its paths start from. */
export async function openRecording(recording: Recording, root: string): Promise<boolean> {
  for (const session of sessions) await vscode.debug.stopDebugging(session);
  const unchanged = new Set<string>();
  for (const [file, text] of Object.entries(recording.sources)) {
    if (await isUnchanged(path.join(root, file), text)) unchanged.add(file);
  }
  const recordingId = randomUUID();
  openRecordings.set(recordingId, { recording, root, unchanged });
  const name = `${recording.type ?? 'Failure'} (recorded)`;
  const configuration = {
    type: recordingDebugType,
    request: 'launch',
    name,
    recordingId,
    internalConsoleOptions: 'neverOpen',
  };
  // Nothing runs, so there is no reason to save the user's files first.
  const hasStarted = await vscode.debug.startDebugging(undefined, configuration, { suppressSaveBeforeStart: true });
  if (hasStarted) await vscode.commands.executeCommand('workbench.view.debug');
  else openRecordings.delete(recordingId);
  return hasStarted;
}
