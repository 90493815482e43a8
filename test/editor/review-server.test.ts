import { expect, test } from 'vitest';
import { noRerun, type Capture } from '../../src/editor/inbox/capture';
import { requestFromLog, withRequest } from '../../src/editor/recipes/server';
import { parseFailures } from '../../src/failures';
import { cookie, curlFor, flask, freePort } from '../servers/apps';
import { analysisReply, editsReply } from '../support/scripted-model';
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

const server = `from flask import Flask, request

app = Flask(__name__)


@app.get("/average")
def average():
    scores = request.args.getlist("score", type=int)
    return {"average": sum(scores) / len(scores)}


if __name__ == "__main__":
    app.run(host="127.0.0.1", port=0)
`;
const serverTest = `import unittest

from web import app


class AverageTest(unittest.TestCase):
    def test_no_scores(self):
        app.testing = True
        self.assertEqual(app.test_client().get("/average").json, {"average": None})
`;

test('a GET from the access log is sent again, and its fix gets a regression test', async () => {
  const search = '    return {"average": sum(scores) / len(scores)}';
  const replace = `    if not scores:\n        return {"average": None}\n${search}`;
  const window = await openWindow({
    files: { 'web.py': server },
    replies: [
      analysisReply({ rootCause: 'A request with no scores divides by zero.' }),
      editsReply([{ kind: 'replace', path: 'web.py', search, replace }]),
      JSON.stringify({ test: serverTest }),
    ],
  });
  const [failure] = parseFailures(`Traceback (most recent call last):
  File "${window.root}/web.py", line 9, in average
${search}
ZeroDivisionError: division by zero
`);
  const command = 'python web.py';
  const recipe = { command: { kind: 'shell', line: command } as const, cwd: window.root, env: {} };
  const rerun = async () => withRequest({ recipe }, requestFromLog({ method: 'GET', path: '/average' }));
  const { settled, send } = window.start({ failure, source: 'terminal', label: command, rerun });
  const verified = (reason: string) => ({ outcome: 'verified', reason: expect.stringContaining(reason) });

  expect((await settled()).question).toMatchObject({ server: { afterwards: 'request', known: 'GET /average' } });
  const fixed = await send('answerConsent', { answer: 'run', command, afterwards: 'request', request: '' });
  expect(fixed.verdict).toMatchObject(verified('GET /average now succeeds'));
  const { verdict, regressionTest } = await send('writeTest');
  expect(verdict).toMatchObject(verified('fails without the fix and passes with it'));
  expect((await send('accept')).phase).toBe('accepted');
  expect(window.read(regressionTest!)).toContain('test_no_scores');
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
