import { expect, test } from 'vitest';
import { createModel, type ProviderSettings } from '../../src/providers';
import { scriptedModel } from '../support/model';
import { editsReply, errorReply, type RecordedRequest, type ScriptedReply, toolReply } from '../support/scripted-model';
import { analysis, change, connect, investigateShop, rightLine, tryRightFix, unsure } from './shop';

const rightFix = editsReply(change(rightLine));
const unlisted = { routes: { '/models': { status: 404 } } };

/** Investigates the shop with a server that tells no context size. */
async function investigateOn(settings: ProviderSettings, replies: ScriptedReply[]) {
  const { url, requests } = await scriptedModel(replies, unlisted);
  const model = createModel({ ...settings, baseUrl: url, model: 'scripted' });
  const { result } = await investigateShop([], { ports: { model } });
  return { outcome: result.outcome, requests };
}

const limitOf = ({ body }: RecordedRequest) => Number(body.max_tokens ?? body.max_completion_tokens);

test('a 500 and a dropped connection each cost one retry', async () => {
  const dropped = { ...toolReply('list_files'), fault: 'drop' } as const;
  const { result, requests } = await investigateShop([errorReply(500, 'Oops'), unsure, dropped, tryRightFix()]);
  expect([result.outcome, requests.length]).toEqual(['verified', 4]);
});

test('the expert takes over from a model whose server keeps failing', async () => {
  const opinion = {
    rootCause: 'Percent.',
    fix: 'Divide.',
    edits: change(rightLine),
    prevention: '',
    tests: [],
    searches: [],
  };
  const expert = await connect([JSON.stringify(opinion)]);
  const broken = errorReply(500, 'Oops', undefined, { 'retry-after': '0' });
  const { result } = await investigateShop(Array(3).fill(broken), { ports: { expert: expert.model } });
  expect(result.outcome).toBe('verified');
});

test('a model whose calls Ollama never can parse gets the tools as text', async () => {
  const unparsed = errorReply(500, "error parsing tool call: raw='{'", undefined, { 'retry-after': '0' });
  const call = JSON.stringify({ tool: 'try_patch', arguments: { edits: change(rightLine) } });
  const reply: ScriptedReply = ({ tools }) => (tools.length > 0 ? unparsed : call);
  expect((await investigateOn({ provider: 'ollama' }, [unsure, ...Array(4).fill(reply)])).outcome).toBe('verified');
});

test('DeepSeek gets back the reasoning of a turn that called no tool', async () => {
  const turnsOf = ({ body }: RecordedRequest) =>
    (body.messages as { role: string; reasoning_content?: string }[]).filter(({ role }) => role === 'assistant');
  const strict: ScriptedReply = (sent) =>
    turnsOf(sent).every((turn) => turn.reasoning_content === 'Hmm')
      ? tryRightFix()
      : errorReply(400, 'The `reasoning_content` in the thinking mode must be passed back to the API.');
  const prose = { thinking: 'Hmm', text: 'Let me think.' };
  const { outcome, requests } = await investigateOn({ provider: 'deepseek' }, [unsure, prose, strict]);
  expect([outcome, turnsOf(requests[2]!).length]).toEqual(['verified', 1]);
});

test('a model of unknown size is asked as a large one, with room to think', async () => {
  const { outcome, requests } = await investigateOn({ provider: 'compatible' }, [analysis, rightFix]);
  expect([outcome, ...requests.map(limitOf)]).toEqual(['verified', 4096, 4096]);
  expect(requests[1]!.text).not.toContain('one of the functions shown');
});

test('the investigator gives more room to a model that thought up to its limit, and keeps it', async () => {
  const replies = [unsure, { thinking: 'Hmm', cut: true }, toolReply('list_files'), tryRightFix()];
  const { outcome, requests } = await investigateOn({ provider: 'compatible' }, replies);
  expect([outcome, ...requests.map(limitOf)]).toEqual(['verified', 4096, 4096, 8192, 8192]);
});

test.each(["This model's maximum context length is 4096 tokens.", 'Context length exceeded.'])(
  'an assumed context shrinks at the error "%s"',
  async (message) => {
    const small: ScriptedReply = (sent) =>
      sent.text.length / 4 + limitOf(sent) > 4096 ? errorReply(400, message, 'context_length_exceeded') : tryRightFix();
    const { outcome, requests } = await investigateOn({ provider: 'compatible' }, [unsure, small, small]);
    expect([outcome, requests.length]).toEqual(['verified', 3]);
  },
);
