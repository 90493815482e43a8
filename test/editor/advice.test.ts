import { expect, test } from 'vitest';
import { aboutExpert, makeEndpoint, where } from '../../src/providers/endpoint';
import { proxyRefused } from '../../src/providers/explain';
import { advice, forEditor } from '../../src/system/advice';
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

test.each([
  // The first two are as release 0.1.0 saved them.
  [
    'No command was given, so the patch was not run. Add the failing command after "--", or pass --regression-test.',
    'No command was given, so the patch was not run. Give a command to verify it.',
  ],
  ['It starts a process. Read the patch, then pass --allow-risky to try it.', 'It starts a process.'],
  [`It writes to a file.${advice('allow', "--allow '/srv/my $& data' --allow git")}`, 'It writes to a file.'],
  [`Restore it, or ${advice('deleteRecord', '2026-a1')}.`, 'Restore it, or delete it.'],
])('what the command line saved is worded for the editor: %s', (saved, shown) => {
  expect(forEditor(saved)).toBe(shown);
});

test("a flag of the user's own command stays", () => {
  const detail = 'The suite "pytest --maxfail=1" passed before. With the fix, it prints KeyError: OPENAI_API_KEY.';
  expect(forEditor(detail)).toBe(detail);
});
