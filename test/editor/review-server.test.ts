import { expect, test } from 'vitest';
import { noRerun, type Capture } from '../../src/editor/inbox/capture';
import { parseFailures } from '../../src/failures';
import { cookie, curlFor, flask, freePort } from '../servers/apps';
import { openWindow } from './review-window';

test('a server whose request was not seen takes a pasted curl line, and keeps none of it', async () => {
  const [window, port] = [await openWindow({ files: flask.files }), await freePort()];
  const [failure] = parseFailures(`Traceback (most recent call last):
  File "${window.root}/app.py", line 20, in order
    return {"total": totl}
NameError: name 'totl' is not defined
`);
  const command = `flask run --port ${port}`;
  const recipe = { command: { kind: 'shell', line: command } as const, cwd: window.root, env: {} };
  const rerun = async () => ({ recipe, missingRequest: 'It was not seen.' });
  const { settled, send } = window.start({ failure, source: 'terminal', label: command, rerun });
  const answer = (request: string) => send('answerConsent', { answer: 'run', command, afterwards: 'request', request });

  expect((await settled()).question).toMatchObject({ server: { afterwards: 'request', known: null } });
  expect((await answer("curl 'localhost")).question).toMatchObject({
    server: { note: expect.stringContaining('quote') },
  });
  const view = await answer(curlFor(port));
  expect(view.verdict?.outcome, view.verdict?.reason).toBe('verified');
  expect(view.verdict?.runs.at(-1)).toMatchObject({ title: expect.stringContaining('POST /orders: 200') });
  expect(JSON.stringify([view, await window.records()])).not.toContain(cookie);

  // Its record has no request, so running it again asks for one.
  const reopened = await window.reopen();
  expect((await reopened.send('verifyAgain')).question).toMatchObject({ server: { afterwards: 'request' } });
});

test('a pasted console error offers its site as the page, once there is a command', async () => {
  const window = await openWindow({ files: { 'app.js': 'const total = 6;\nalert(totl);\n' } });
  const [failure] = parseFailures(
    'Uncaught ReferenceError: totl is not defined\n    at http://localhost:5173/app.js:2:7',
  );
  const capture: Capture = { failure, source: 'text', label: 'Pasted', rerun: noRerun('No command.') };
  const { settled, send } = window.start(capture);
  await settled();
  const { question } = await send('changeCommand');
  expect(question).toMatchObject({ server: { afterwards: 'page', text: 'http://localhost:5173/' } });
});
