import assert from 'node:assert/strict';
import { analysisSchema } from '../../src/fixers/model/analysis';
import { createModel, type Model, type ModelRequest } from '../../src/providers';
import { responsesAdapter } from '../../src/providers/openai-responses';
import { ServedModel } from '../../src/providers/served-model';

const never = new AbortController().signal;

function asking(content: string, maxOutputTokens = 8): ModelRequest {
  return { messages: [{ role: 'user', content }], maxOutputTokens };
}

/** Holds the adapters against a real server's three APIs, as the scripted server can only repeat our assumptions. */
export async function checkProviders(url: string, name: string): Promise<void> {
  const modelOn = {
    native: (model?: string) => createModel({ provider: 'ollama', baseUrl: url, model }) as Model,
    chat: (model?: string) => createModel({ provider: 'compatible', baseUrl: `${url}/v1`, model }) as Model,
    responses: (model?: string) =>
      new ServedModel(responsesAdapter({ provider: 'openai', baseUrl: `${url}/v1`, apiKey: 'unused' }), { model }),
  };
  assert.deepEqual(await createModel({ provider: 'ollama', baseUrl: url })!.models(never), [`${name}:latest`]);
  for (const [api, create] of Object.entries(modelOn)) {
    const request = { ...asking('Why does 1 / 0 fail?'), schema: analysisSchema };
    const reply = await create().complete(request, never);
    assert.match(reply.text, /^\s*\{\s*"root/, `${api}: the schema is enforced`);
    // Ollama's Responses API calls a cut reply complete.
    if (api !== 'responses') assert.ok(reply.cut, `${api}: the token limit is reported`);
    await assert.rejects(create('absent').complete(asking('Hi'), never), { code: 'config-model' });

    const controller = new AbortController();
    const onText = (): void => controller.abort(new Error('Cancelled.'));
    const story = create(name).complete({ ...asking('Tell a long story.', 500), onText }, controller.signal);
    await assert.rejects(story, { message: 'Cancelled.' });
  }
  await assert.rejects(modelOn.native(name).complete(asking('one two '.repeat(20_000)), never), {
    code: 'model-overflow',
  });
}
