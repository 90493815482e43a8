import { expect, test } from 'vitest';
import { forEditor } from '../../src/editor/advice';
import { aboutExpert, makeEndpoint, where } from '../../src/providers/endpoint';
import { proxyRefused } from '../../src/providers/explain';
import { describeError } from '../../src/system/errors';
import { replayAdvice } from '../../src/verify/checks/live-server';

function refusal(settings: Parameters<typeof makeEndpoint>[0]): unknown {
  try {
    return makeEndpoint(settings);
  } catch (error) {
    return error;
  }
}
const badKey = refusal({ provider: 'ollama', apiKey: 'a\nb' });
const badUrl = refusal({ provider: 'ollama', baseUrl: 'nowhere' });

test.each([
  [describeError(badKey), 'set it with "Tracefix: Connect a Model".'],
  [describeError(aboutExpert(badKey)), 'set it with "Tracefix: Connect an Expert Model".'],
  [describeError(refusal({ provider: 'openai' })), 'Set one with "Tracefix: Connect a Model".'],
  [describeError(badUrl), 'with the tracefix.baseUrl setting.'],
  [describeError(aboutExpert(badUrl)), 'with the tracefix.expertBaseUrl setting.'],
  [describeError(proxyRefused(makeEndpoint({ provider: 'ollama' }), 403)), 'change the http.proxy and'],
  [`State its size (${where.context}).`, '(the tracefix.contextTokens setting)'],
  [replayAdvice, 'Change the command'],
])('the editor names no flag or variable in: %s', (message, advice) => {
  expect(forEditor(message)).toContain(advice);
  expect(forEditor(message)).not.toMatch(/--|[A-Z]_[A-Z]/);
});

test("a flag of the user's own command stays", () => {
  const detail = 'The suite "pytest --maxfail=1" passed before. With the fix, it prints KeyError: OPENAI_API_KEY.';
  expect(forEditor(detail)).toBe(detail);
});
