import * as vscode from 'vscode';
import { headline } from '../../failures';
import type { Parts } from '../services';
import type { InboxEntry, Inbox } from './inbox';

/** Asks whether to mute the error or its whole command. */
export async function muteEntry(
  { inbox, redactor }: Pick<Parts, 'inbox' | 'redactor'>,
  { capture }: InboxEntry,
): Promise<void> {
  const choices = [
    { by: 'error' as const, label: 'Mute this error', description: headline(capture.failure) },
    ...(capture.run ? [{ by: 'command' as const, label: 'Mute this command', description: capture.label }] : []),
  ];
  const choice = await vscode.window.showQuickPick(choices, { title: 'Mute in this workspace' });
  if (!choice) return;
  await inbox.mutes.add(choice.by, capture, (await redactor()).redact(choice.description));
  inbox.applyMutes();
}

export async function unmute(inbox: Inbox): Promise<void> {
  const items = inbox.mutes.list().map((mute) => ({ label: mute.label, description: mute.by, mute }));
  const placeHolder = items.length > 0 ? 'Choose what to unmute' : 'Nothing is muted in this workspace';
  const chosen = await vscode.window.showQuickPick(items, { title: 'Unmute', placeHolder, canPickMany: true });
  if (!chosen) return;
  await inbox.mutes.remove(chosen.map(({ mute }) => mute));
  inbox.applyMutes();
}
