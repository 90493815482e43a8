import { expect, test, vi } from 'vitest';
import { PackChoice } from '../../src/editor/model/pack';

vi.mock('vscode', () => ({
  workspace: {
    isTrusted: true,
    getConfiguration: () => ({ get: () => '/packs/team', inspect: () => ({ workspaceValue: '/packs/team' }) }),
  },
}));

test("with no provider, a workspace's pack is not loaded, and is named as unused", async () => {
  const settings = { provider: 'none' } as const;
  expect(await new PackChoice().choose(settings)).toEqual({ settings, keyless: false, unusedPack: '/packs/team' });
});
