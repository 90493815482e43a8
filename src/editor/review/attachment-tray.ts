import path from 'node:path';
import * as vscode from 'vscode';
import type { Attachment } from '../../engine/api';
import { TracefixError } from '../../system/errors';
import { limits } from '../../system/limits';

const mostAttachments = 10;

/** The files and screenshots that will go with the user's next description, note or question. */
export class AttachmentTray {
  items: readonly Attachment[] = [];

  async pick(): Promise<void> {
    const options = { title: 'Attach a file, log or screenshot', openLabel: 'Attach', canSelectMany: true };
    for (const uri of (await vscode.window.showOpenDialog(options)) ?? []) {
      const name = path.basename(uri.fsPath);
      if ((await vscode.workspace.fs.stat(uri)).size > limits.pasteBytes) {
        throw new TracefixError('input-too-large', `${name} is over the limit of 16 MiB.`, 'Attach a part of it.');
      }
      await this.add(name, await vscode.workspace.fs.readFile(uri));
    }
  }

  async add(name: string, bytes: Uint8Array): Promise<void> {
    const attachment = await (await import('../../engine/api/ask')).makeAttachment(name, bytes);
    if (this.items.length >= mostAttachments) {
      throw new TracefixError('input-too-large', `${mostAttachments} attachments is the limit.`, 'Remove one first.');
    }
    this.items = [...this.items, attachment];
  }

  remove(gone: readonly Attachment[] = this.items): void {
    this.items = this.items.filter((item) => !gone.includes(item));
  }
}
