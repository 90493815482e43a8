import { createReadStream } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { causeKey, headline, isInterrupt, scanStream, type Failure } from '../../failures';
import { TracefixError } from '../../system/errors';
import { limits } from '../../system/limits';
import { shareThread } from '../../system/share-thread';
import { noRerun, type Capture } from '../inbox/capture';
import type { Inbox } from '../inbox/inbox';
import { realPath } from '../real-path';

const chunkBytes = 64 * 1024;

/** The failure in selected or pasted text. Undefined when the user declines to choose among several. */
export async function captureFromText(text: string, label: string, inbox: Inbox): Promise<Capture | undefined> {
  const bytes = Buffer.from(text);
  if (bytes.length > limits.pasteBytes) {
    throw new TracefixError(
      'input-too-large',
      'The text is over the limit of 16 MiB.',
      'Save it as a log file and choose Debug with AI on it in the Explorer.',
    );
  }
  const { failures } = await scanStream(inTurns(bytes));
  return chooseCapture(failures, label, inbox);
}

/** Gives the extension host a turn between chunks. */
async function* inTurns(bytes: Buffer): AsyncGenerator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += chunkBytes) {
    await shareThread();
    yield bytes.subarray(start, start + chunkBytes);
  }
}

export async function captureFromLog(uri: vscode.Uri, inbox: Inbox): Promise<Capture | undefined> {
  const name = path.basename(uri.fsPath);
  if ((await vscode.workspace.fs.stat(uri)).size > limits.logFileBytes) {
    throw new TracefixError(
      'input-too-large',
      `${name} is over the limit of 1 GiB.`,
      'Copy the part that matters into a smaller file.',
    );
  }
  const { failures } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: `Reading ${name}` },
    () => scanStream(createReadStream(realPath(uri.fsPath))),
  );
  return chooseCapture(failures, name, inbox);
}

async function chooseCapture(found: readonly Failure[], label: string, inbox: Inbox): Promise<Capture | undefined> {
  const failures = found.filter((failure) => !isInterrupt(failure));
  if (failures.length === 0) {
    throw new TracefixError(
      'no-failure-in-text',
      `No failure was found in: ${label}.`,
      'Use the whole traceback or error output, from its first line to the error message. Or describe the problem.',
    );
  }
  const reason = 'The text came with no command, so the fix was not tested. Give a command to verify it.';
  const captures = failures.map((failure): Capture => {
    // The same failure may have been captured live, and then it has a command and values.
    const seen = inbox.entries.find(({ capture }) => causeKey(capture.failure) === causeKey(failure));
    return seen?.capture ?? { failure, source: 'text', label, rerun: noRerun(reason) };
  });
  return pickCapture(captures, 'Which failure?');
}

/** Asks only when there is more than one cause. */
export async function pickCapture(captures: readonly Capture[], title: string): Promise<Capture | undefined> {
  const byCause = new Map<string, Capture>();
  for (const capture of captures)
    if (!byCause.has(causeKey(capture.failure))) byCause.set(causeKey(capture.failure), capture);
  if (byCause.size <= 1) return captures[0];
  const items = [...byCause.values()].map((capture) => {
    const { location, count } = capture.failure;
    const place = location ? `${location.file}:${location.line}` : '';
    return { label: headline(capture.failure), description: count > 1 ? `${count} times` : '', detail: place, capture };
  });
  return (await vscode.window.showQuickPick(items, { title, matchOnDetail: true, ignoreFocusOut: true }))?.capture;
}
