import { expect, it } from 'vitest';
import { createModel } from '../../src/providers';
import type { RawReply } from '../support/scripted-model';
import { errorOf, never, serve } from './serve';

const json = (body: unknown): RawReply => ({ status: 200, body });
const properties = (n_ctx: number) => json({ default_generation_settings: { n_ctx } });
const ofModel = '/props?model=scripted&autoload=false';

it("asks llama.cpp's router about the model, and again once a request has loaded it", async () => {
  const routes: Record<string, RawReply> = {
    '/v1/models': json({ data: ['other', 'scripted'].map((id) => ({ id, owned_by: 'llamacpp' })) }),
    '/props': properties(0),
    [ofModel]: { status: 400, body: { error: { message: 'model is not loaded' } } },
  };
  const { model, ask } = await serve('chat', ['A'], { provider: 'llamacpp' }, { routes });
  expect(await model.contextTokens(never)).toBe(32_768);
  await ask();
  routes[ofModel] = properties(65_536);
  expect(await model.contextTokens(never)).toBe(65_536);
});

it('asks LM Studio again once a request has loaded the model', async () => {
  const listing = (more: object) => json({ data: [{ id: 'scripted', max_context_length: 131_072, ...more }] });
  const routes = { '/api/v0/models': listing({ state: 'not-loaded' }) };
  const { model, ask } = await serve('chat', ['A'], { provider: 'lmstudio' }, { routes });
  await ask();
  routes['/api/v0/models'] = listing({ state: 'loaded', loaded_context_length: 4096 });
  expect(await model.contextTokens(never)).toBe(4096);
});

it.each(['chat', 'responses', 'anthropic', 'editor'] as const)("takes the user's size over that of %s", async (api) => {
  const { model } = await serve(api, [], { contextTokens: 50_000 });
  expect(await model.contextTokens(never)).toBe(50_000);
});

it("has Ollama load the model with the user's size", async () => {
  const { ask, server } = await serve('ollama', ['A'], { contextTokens: 65_536 }, { contextTokens: 131_072 });
  await ask();
  expect(server.requests[0]!.body.options).toMatchObject({ num_ctx: 65_536 });
});

it.each([0, 32, 4096.5, Number.NaN, '8192'])('refuses a size of %j', async (contextTokens) => {
  const settings = { provider: 'compatible', baseUrl: 'http://127.0.0.1:1', contextTokens } as const;
  expect((await errorOf(() => createModel(settings as never))).code).toBe('config-context');
});
