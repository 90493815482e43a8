import { afterEach, expect, test, vi } from 'vitest';
import { ModelConnection } from '../../src/editor/model/connection';
import { createModel } from '../../src/providers';

const settings = { provider: 'compatible', baseUrl: 'http://127.0.0.1:9/v1', model: 'small', expertModel: 'large' };
vi.mock('vscode', () => ({}));
vi.mock('../../src/providers', () => ({ createModel: vi.fn(() => null) }));
vi.mock('../../src/editor/settings', () => ({ readModelSettings: () => settings, readSetting: () => '' }));
vi.mock('../../src/editor/model/pack', () => ({
  PackChoice: class {
    choose = (given: unknown) => ({ settings: given, keyless: false });
  },
}));

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['for-the-expert', 'for-the-expert'],
  ['', 'for-the-model'],
])("with TRACEFIX_EXPERT_API_KEY=%s, an expert on the model's server gets %s", async (variable, expected) => {
  vi.stubEnv('TRACEFIX_API_KEY', 'for-the-model');
  vi.stubEnv('TRACEFIX_EXPERT_API_KEY', variable);
  vi.mocked(createModel).mockClear();
  await new ModelConnection({ get: () => Promise.resolve(undefined) } as never).open();
  expect(createModel).toHaveBeenCalledWith(expect.objectContaining({ model: 'small', apiKey: 'for-the-model' }));
  expect(createModel).toHaveBeenCalledWith(expect.objectContaining({ model: 'large', apiKey: expected }));
});
