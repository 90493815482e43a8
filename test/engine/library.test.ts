import { expect, test } from 'vitest';
import { debug, verifyPatch } from '../../src/index';
import { makeFolder, snapshotFolder } from '../support/folders';

test('a command runs only on a copy, even the first time', async () => {
  const cwd = makeFolder({
    'app.js': "require('fs').writeFileSync('made', '');\nconst total = 1;\nconsole.log(totl);\n",
  });
  const before = snapshotFolder(cwd);
  expect(await debug({ cwd, command: 'node app.js' })).toMatchObject({ outcome: 'verified', applied: false });
  expect(snapshotFolder(cwd)).toEqual(before);
});

test('a command that passes is no failure', async () => {
  expect((await debug({ cwd: makeFolder({ 'app.js': '' }), command: ['node', 'app.js'] })).outcome).toBe('no-failure');
});

test('the signal cancels it', async () => {
  const cancel = new AbortController();
  const cwd = makeFolder({ 'app.js': 'setInterval(() => {}, 1000);' });
  const onEvent = () => cancel.abort(new Error('Enough.'));
  await expect(debug({ cwd, command: ['node', 'app.js'], signal: cancel.signal, onEvent })).rejects.toThrow('Enough.');
});

test('wrong options are named', async () => {
  await expect(debug({ cwd: makeFolder() })).rejects.toThrow('nothing to debug');
  await expect(debug({ command: 7 } as never)).rejects.toThrow('options.command');
  await expect(verifyPatch({ command: ['node'] } as never)).rejects.toThrow('options.patch');
});
