import { expect, test, vi } from 'vitest';
import { noRerun } from '../../src/editor/inbox/capture';
import { Inbox } from '../../src/editor/inbox/inbox';
import { Mutes } from '../../src/editor/inbox/mutes';
import { muteEntry } from '../../src/editor/inbox/muting';
import { workspaceRedactor } from '../../src/editor/redactor';
import { makeFailure } from '../../src/failures';
import { makeFolder } from '../support/folders';
import { memoryStorage } from './storage';

const folders = vi.hoisted(() => [] as string[]);
vi.mock('vscode', () => ({
  window: { showQuickPick: async (items: unknown[]) => items[0] },
  workspace: {
    get workspaceFolders() {
      return folders.map((fsPath) => ({ uri: { scheme: 'file', fsPath } }));
    },
  },
}));

test("a mute's stored label holds no secret of a second folder or of a launch", async () => {
  folders.push(makeFolder({}), makeFolder({ '.env': 'DB_PASSWORD=correct-horse-42\n' }));
  const storage = memoryStorage();
  const inbox = new Inbox(new Mutes(storage));
  const failure = makeFailure({ language: 'python', type: 'KeyError', message: 'correct-horse-42, blue-staple-77' });
  inbox.add({ failure, source: 'debugger', label: 'App', env: { SHOP_TOKEN: 'blue-staple-77' }, rerun: noRerun('') });
  await muteEntry({ inbox, redactor: () => workspaceRedactor({ knownKeys: [] } as never, inbox) }, inbox.entries[0]);
  expect(inbox.mutes.list()).toMatchObject([{ label: expect.stringContaining('KeyError') }]);
  expect(JSON.stringify(storage.values)).not.toMatch(/horse|staple/);
});
