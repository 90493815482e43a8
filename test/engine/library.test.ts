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
  await expect(verifyPatch({ command: ['node'], patch: 7 } as never)).rejects.toThrow('options.patch');
});

test('no secret of the output is in an event or the report, not even the half that a cut would leave', async () => {
  const secret = 'envfile-5d1c09aa7731';
  const cwd = makeFolder({ 'app.sh': 'printf "%s%7990s" "$SERVICE_TOKEN" x\nexit 1\n' });
  const patch = '--- a/app.sh\n+++ b/app.sh\n@@ -2 +2 @@\n-exit 1\n+exit 2\n';
  const events: unknown[] = [];
  const onEvent = (event: unknown) => events.push(event);
  const report = await verifyPatch({ cwd, patch, command: 'sh app.sh', env: { SERVICE_TOKEN: secret }, onEvent });
  expect(JSON.stringify(events)).toContain('REDACTED');
  expect(JSON.stringify([events, report])).not.toContain(secret.slice(-10));
});

test('one copy serves to find the failure and to verify its fix', async () => {
  const cwd = makeFolder({ 'app.js': 'const total = 1;\nconsole.log(totl);\n' });
  const events: unknown[] = [];
  const { outcome } = await debug({ cwd, command: 'node app.js', onEvent: (event) => events.push(event) });
  expect([outcome, JSON.stringify(events).match(/Copying the project/g)?.length]).toEqual(['verified', 1]);
});
