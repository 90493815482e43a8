import { describe, expect, it } from 'vitest';
import type { Message, ModelReply } from '../../src/providers';
import { toolReply } from '../support/scripted-model';
import { apis, errorOf, httpApis, request, serve, tools, withImage } from './serve';

function answered({ text, toolCalls = [], rawTurn }: ModelReply): Message[] {
  return [
    ...request.messages,
    { role: 'assistant', content: text, toolCalls, rawTurn },
    ...toolCalls.map((call): Message => ({ role: 'tool', content: `Result of ${call.name}`, answers: call })),
  ];
}

describe.each(apis)('%s', (api) => {
  it('carries parallel calls, their answers and the reasoning behind them', async () => {
    const path = 'src/a rather long folder/übersicht 🙂.py';
    const toolCalls = [{ name: 'read', arguments: { path } }, { name: 'list' }];
    const { ask, server } = await serve(api, [{ thinking: 'First I should look at the file.', toolCalls }, 'Done.']);
    const reply = await ask({ tools });
    expect(reply).toMatchObject({ text: '', cut: false });
    const calls = [
      { name: 'read', arguments: JSON.stringify({ path }) },
      { name: 'list', arguments: '{}' },
    ];
    expect(reply.toolCalls).toMatchObject(calls);
    expect(new Set(reply.toolCalls?.map(({ id }) => id)).size).toBe(2);

    // As after a restart.
    const messages = JSON.parse(JSON.stringify(answered(reply))) as Message[];
    expect((await ask({ tools, messages })).text).toBe('Done.');
    expect(server.requests[1]!.tools).toEqual(['read', 'list']);
    expect(server.requests[1]!.messages).toMatchObject([
      { role: 'user' },
      { role: 'assistant', toolCalls: calls },
      { role: 'tool', content: 'Result of read', answers: { name: 'read' } },
      { role: 'tool', content: 'Result of list', answers: { name: 'list' } },
    ]);
    expect(JSON.stringify(server.requests[1]!.body).includes('First I should look at the file.')).toBe(
      api !== 'editor',
    );
  });

  it("keeps one model's reasoning from another", async () => {
    const first = await serve(api, [{ thinking: 'Signed by the first.', ...toolReply('list') }]);
    const second = await serve(api, ['Done.'], { model: 'another' }, { models: ['another'] });
    await second.ask({ tools, messages: answered(await first.ask({ tools })) });
    expect(JSON.stringify(second.server.requests[0]!.body)).not.toContain('Signed');
  });

  it('hands on malformed arguments, and never sends them back', async () => {
    const { ask, server } = await serve(api, [toolReply('read', '{"path": "a'), 'Done.']);
    const reply = await ask({ tools });
    expect(reply.toolCalls?.[0]?.arguments).toContain('path');
    await ask({ tools, messages: answered(reply) });
    expect(server.requests[1]!.messages[1]!.toolCalls).toMatchObject([{ arguments: '{}' }]);
  });

  it('takes no call from a stream that was broken off', async () => {
    const { ask } = await serve(api, [{ ...toolReply('list'), fault: 'close' }, toolReply('read')]);
    expect((await ask({ tools })).toolCalls).toMatchObject([{ name: 'read' }]);
  });

  it('says that a model has no tools or no vision, and then works without', async () => {
    const { ask } = await serve(api, ['Plain.'], {}, { tools: false, vision: false });
    expect((await errorOf(ask({ tools }))).code).toBe('model-no-tools');
    expect((await errorOf(ask({ messages: withImage }))).code).toBe('model-no-vision');
    expect((await ask()).text).toBe('Plain.');
  });
});

it.each(httpApis)('%s sends an image', async (api) => {
  const { ask, server } = await serve(api, ['A cat.']);
  await ask({ messages: withImage });
  expect(server.requests[0]!.messages).toEqual(withImage);
});
