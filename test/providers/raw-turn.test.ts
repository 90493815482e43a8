import { expect, it } from 'vitest';
import type { Message, ModelReply } from '../../src/providers';
import { event, events } from '../support/model-protocols';
import { errorReply, type RecordedRequest, type ScriptedReply, toolReply } from '../support/scripted-model';
import { request, serve, tools } from './serve';

const turnOf = ({ text, toolCalls = [], rawTurn }: ModelReply): Message[] => [
  { role: 'assistant', content: text, toolCalls, rawTurn },
  ...toolCalls.map((call): Message => ({ role: 'tool', content: 'Result', answers: call })),
];
const thought = (signature: string) => ({ type: 'thinking', thinking: 'Hmm', signature });
const use = (id: string) => ({ type: 'tool_use', id, name: 'list', input: {} });
const anthropicReply = (blocks: object[]) =>
  events(
    ...blocks.map((content_block, index) => event('content_block_start', { index, content_block })),
    event('message_delta', { delta: { stop_reason: 'tool_use' } }),
  );
const sentTurns = ({ body }: RecordedRequest) => body.messages as { role: string; content: { signature?: string }[] }[];

it("returns Anthropic's blocks in their order", async () => {
  const blocks = [thought('1'), { type: 'text', text: 'Two things.' }, use('a'), thought('2'), use('b')];
  const { ask, server } = await serve('anthropic', [anthropicReply(blocks), 'Done.']);
  await ask({ tools, messages: [...request.messages, ...turnOf(await ask({ tools }))] });
  expect(sentTurns(server.requests[1]!)[1]!.content).toEqual(blocks);
});

it('sends no text that was removed from a turn, and no thought of a call that was', async () => {
  const blocks = [thought('1'), { type: 'text', text: 'It is hunter2.' }, use('a')];
  const { ask, server } = await serve('anthropic', [anthropicReply(blocks), 'Done.', 'Done.']);
  const reply = { ...(await ask({ tools })), text: 'It is [secret].' };
  await ask({ tools, messages: [...request.messages, ...turnOf(reply)] });
  await ask({ tools, messages: [...request.messages, ...turnOf({ ...reply, toolCalls: [] })] });
  const text = { type: 'text', text: reply.text };
  expect(sentTurns(server.requests[1]!)[1]!.content).toEqual([thought('1'), text, use('a')]);
  expect(sentTurns(server.requests[2]!)[1]!.content).toEqual([text]);
});

it('gives up only the reasoning that follows a changed message, where Anthropic binds it', async () => {
  const prefixes: string[] = [];
  const binding: ScriptedReply = (sent) => {
    const turns = sentTurns(sent);
    const isStale = turns.some(({ content }, index) =>
      content.some(({ signature }) => signature && prefixes[+signature] !== JSON.stringify(turns.slice(0, index))),
    );
    const refusal = 'Invalid `signature` in `thinking` block. The block is bound to a different conversation.';
    if (isStale) return errorReply(400, refusal, 'invalid_request_error');
    const id = prefixes.push(JSON.stringify(turns)) - 1;
    return anthropicReply([thought(`${id}`), use(`call${id}`)]);
  };
  const { ask, server } = await serve('anthropic', Array(5).fill(binding), { effort: 'high' });
  const messages = [...request.messages];
  const step = async () => messages.push(...turnOf(await ask({ tools, messages })));
  await step();
  await step();
  messages[2] = { ...messages[2]!, content: 'Shortened' };
  await step();
  await step();
  const last = server.requests[4]!;
  expect(sentTurns(last).flatMap(({ content }) => content.flatMap((each) => each.signature ?? []))).toEqual(['0', '2']);
  expect(last.body.thinking).toEqual({ type: 'adaptive' });
});

it('goes on without the thinking that Anthropic calls modified', async () => {
  const refusal = '`thinking` or `redacted_thinking` blocks in the latest assistant message cannot be modified.';
  const { ask } = await serve('anthropic', [
    { thinking: 'Hmm', ...toolReply('list') },
    ...Array<ScriptedReply>(2).fill(({ body }) => (/Hmm/.test(JSON.stringify(body)) ? errorReply(400, refusal) : 'A')),
  ]);
  expect((await ask({ tools, messages: [...request.messages, ...turnOf(await ask({ tools }))] })).text).toBe('A');
});

it('returns the phase of each message to the Responses API', async () => {
  const said = (text: string, phase: string) => [
    event('response.output_text.delta', { delta: text }),
    event('response.output_item.done', { item: { type: 'message', phase, content: [{ type: 'output_text', text }] } }),
  ];
  const reply = events(
    ...said('Looking.', 'commentary'),
    ...said('Found.', 'final_answer'),
    event('response.completed', {}),
  );
  const { ask, server } = await serve('responses', [reply, 'Done.']);
  await ask({ messages: [...request.messages, ...turnOf(await ask())] });
  expect((server.requests[1]!.body.input as object[]).slice(1)).toEqual([
    { role: 'assistant', content: 'Looking.', phase: 'commentary' },
    { role: 'assistant', content: 'Found.', phase: 'final_answer' },
  ]);
});
