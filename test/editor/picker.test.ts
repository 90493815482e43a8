import { expect, test, vi } from 'vitest';
import { ModelConnection } from '../../src/editor/model/connection';
import { pickModel } from '../../src/editor/model/picker';
import { scriptedModel } from '../support/model';

const editor = vi.hoisted(() => ({
  settings: {} as Record<string, unknown>,
  showInputBox: vi.fn(),
  pickServer: vi.fn(),
}));
vi.mock('../../src/editor/model/pick-server', () => ({ pickServer: editor.pickServer }));
vi.mock('vscode', () => ({
  ProgressLocation: {},
  ConfigurationTarget: {},
  window: {
    showInputBox: editor.showInputBox,
    showQuickPick: async (items: unknown[]) => items[0],
    showInformationMessage() {},
    withProgress: (_: unknown, work: (...given: object[]) => unknown) =>
      work({}, { onCancellationRequested: () => ({ dispose() {} }) }),
  },
  workspace: {
    getConfiguration: () => ({
      get: (name: string) => editor.settings[name],
      update: (name: string, value: unknown) => (editor.settings[name] = value),
    }),
  },
}));

test('a refused key is asked for again, masked, and only the one that works is kept', async () => {
  const model = await scriptedModel(['OK'], { apiKey: 'the-right-key' });
  const baseUrl = `${model.url}/v1`;
  editor.pickServer.mockResolvedValue({ provider: 'compatible', baseUrl });
  editor.showInputBox.mockResolvedValueOnce('a-wrong-key').mockResolvedValueOnce('the-right-key');
  const store = vi.fn();
  expect(await pickModel(new ModelConnection({ get: async () => undefined, store } as never))).toBe(true);
  expect(editor.showInputBox.mock.calls).toMatchObject([
    [{ password: true }],
    [{ password: true, prompt: expect.stringMatching(/Type the API key again/) }],
  ]);
  expect(editor.pickServer).toHaveBeenCalledOnce();
  expect(store.mock.calls).toEqual([[`key.v1:compatible:${baseUrl}`, 'the-right-key']]);
  expect(editor.settings).toMatchObject({ provider: 'compatible', baseUrl, model: 'scripted' });
});
