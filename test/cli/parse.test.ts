import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCli } from '../../src/cli/program';
import { asLabels, loadCases } from '../failures/corpus';
import { makeFolder } from '../support/folders';
import { tracefix } from './tracefix';

// In this process, since starting one for each trace would cost more than all the parsing.
test.each(loadCases('traces'))('parse --json reads $name', async ({ name, failures }) => {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const file = path.join(__dirname, '../cases/traces', name);
  expect(await runCli(['parse', file, '--json'], new AbortController().signal)).toBe(0);
  const printed = JSON.parse(write.mock.calls.map(([text]) => text).join(''));
  expect(asLabels(printed.failures, failures)).toEqual(failures);
});

test('parse lists the failures of standard input, with their counts', async () => {
  const input = 'Traceback (most recent call last):\n  File "/app/a.py", line 7, in f\nKeyError: 1\n'.repeat(3);
  expect(await tracefix(makeFolder(), ['parse'], { input })).toMatchObject({
    status: 0,
    stdout: 'KeyError: 1 (3 times)\n  at /app/a.py:7\n',
  });
});
