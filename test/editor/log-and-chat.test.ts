import { expect, test, vi } from 'vitest';
import { reportFailures } from '../../src/editor/chat/failure-report';
import { noRerun } from '../../src/editor/inbox/capture';
import type { InboxEntry } from '../../src/editor/inbox/inbox';
import { logError, logEvent, redactLogWith, showLog, startLog } from '../../src/editor/log';
import { makeFailure } from '../../src/failures';
import { TracefixError } from '../../src/system/errors';
import { createRedactor } from '../../src/system/redaction';

const secret = 'correct-horse-42';
const redactor = () => createRedactor({ env: {}, secrets: [secret] });

function entry(text: string): InboxEntry {
  const frames = [{ file: `${text}.py`, line: 3, library: false }];
  const failure = makeFailure({ language: 'python', type: 'KeyError', message: text, frames, text });
  const values = [{ scope: 'pay', name: 'card', value: text }];
  const capture = { failure, source: 'debugger', label: text, cwd: text, values, rerun: noRerun('') } as const;
  return { id: '1', count: 2, tests: [text], isFixed: false, capture };
}

test("the chat's report is bounded, and holds no part of a secret wherever it is cut", async () => {
  const entries = Array.from({ length: 20 }, (_, index) => entry(`${'.'.repeat(index)}${secret} `.repeat(300)));
  const report = reportFailures(entries, { limit: 10 }, await redactor());
  expect(JSON.parse(report)).toMatchObject({ total: 20, failures: { length: 10, 0: { count: 2 } } });
  expect(report).not.toMatch(/corr|horse|-42/);
  expect(report.length).toBeLessThan(50_000);
});

test.each([{ limit: 0 }, { limit: 11 }, { limit: '3' }, 'all'])('the input %j is refused', async (input) => {
  const given = await redactor();
  expect(() => reportFailures([], input, given)).toThrow('from 1 to 10');
});

test('the log keeps its order, redacts errors, and leaves out what it cannot redact', async () => {
  const lines: unknown[] = [];
  const write = (text: unknown) => void lines.push(text);
  const create = vi.fn(() => ({ info: write, warn: write, error: write, show() {}, dispose() {} }));
  const log = startLog(create);
  expect(create).not.toHaveBeenCalled();
  redactLogWith(redactor);
  logError(new TracefixError('model-refused', `The server refused ${secret}.`, 'Check the key.'));
  logEvent({ kind: 'draft', text: secret });
  logEvent({ kind: 'stage', stage: 'verify' });
  await showLog();
  redactLogWith(() => Promise.reject(new Error('unreadable')));
  logError(new Error(secret));
  await showLog();
  log.dispose();
  expect(lines).toEqual([
    expect.stringMatching(/^The server refused .+ Check the key\.$/),
    'Stage: verify',
    expect.stringContaining('left out'),
  ]);
  expect(lines.join()).not.toContain(secret);
});
