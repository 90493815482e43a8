import { expect, test, vi } from 'vitest';
import * as vscode from 'vscode';
import { openWalkthrough } from '../../src/editor/walkthrough/open';

vi.mock('vscode', () => ({
  TabInputText: class {},
  commands: { executeCommand: vi.fn() },
  window: { tabGroups: { activeTabGroup: {} } },
}));

test('the walkthrough is asked for again while the editor shows its own, but not once a file has been opened', async () => {
  const tabs = [{ label: 'Welcome' }, { label: 'playlist.js', input: new vscode.TabInputText(undefined as never) }];
  const open = vi.mocked(vscode.commands.executeCommand);
  open.mockImplementation(async () =>
    Object.assign(vscode.window.tabGroups.activeTabGroup, { activeTab: tabs.shift() }),
  );
  await openWalkthrough();
  expect(open).toHaveBeenCalledTimes(2);
});
