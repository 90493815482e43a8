import { expect, test, vi } from 'vitest';
import { openWalkthrough, stopOpeningWalkthrough } from '../../src/editor/walkthrough/open';

const executeCommand = vi.hoisted(() => vi.fn());
vi.mock('vscode', () => ({
  commands: { executeCommand },
  window: { tabGroups: { activeTabGroup: { activeTab: { label: 'Welcome' } } } },
}));

test('the walkthrough is asked for again while the editor shows its own, until the sample is run', async () => {
  executeCommand.mockResolvedValueOnce(undefined).mockImplementationOnce(async () => void stopOpeningWalkthrough());
  await openWalkthrough();
  expect(executeCommand).toHaveBeenCalledTimes(2);
});
