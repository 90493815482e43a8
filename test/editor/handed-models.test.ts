import { afterEach, expect, test, vi } from 'vitest';
import { handedModelsVariable, takeHandedModels } from '../../src/connection/handed-models';

afterEach(() => vi.unstubAllEnvs());

test("the MCP server takes the editor's models and keys alone, and leaves them in no variable", () => {
  const settings = { provider: 'openai', baseUrl: 'http://127.0.0.1:9/v1', model: 'small', maxModelCalls: 7 };
  vi.stubEnv('OPENAI_API_KEY', 'from-the-environment');
  vi.stubEnv(handedModelsVariable, JSON.stringify({ version: 1, settings, keys: { model: 'from-the-editor' } }));
  const connect = takeHandedModels()!;
  expect(JSON.stringify(process.env)).not.toContain('from-the-editor');
  expect(connect()).toMatchObject({ expert: null, secrets: ['from-the-editor'], budget: { modelCalls: 7 } });
  expect(connect({ expertModel: 'large' }).expert).not.toBeNull();
  expect(takeHandedModels()).toBeUndefined();
});

test.each(['{', '{"version":2,"settings":{},"keys":{}}'])('%s is refused', (text) => {
  vi.stubEnv(handedModelsVariable, text);
  expect(takeHandedModels).toThrow(`${handedModelsVariable} cannot be read.`);
});
