import { expect, test } from 'vitest';
import { debug } from '../../src';
import { makeFolder } from '../support/folders';
import { scriptedModel } from '../support/model';
import { toolReply } from '../support/scripted-model';
import { cookie, curlFor, freePort } from './apps';

const app = `from flask import Flask, request

app = Flask(__name__)


@app.post("/orders")
def order():
    visitor = request.cookies["session"]
    count = request.json["count"]
    return {"each": 6 / (count - 2)}
`;
const regression = `import unittest

from app import app


class OrderTest(unittest.TestCase):
    def test_two(self):
        app.testing = True
        client = app.test_client()
        client.set_cookie("session", "anyone")
        self.assertEqual(client.post("/orders", json={"count": 2}).json, {"each": 3})
`;

test('the investigator debugs a request, a regression test is written, and no cookie reaches the model', async () => {
  const edits = [{ kind: 'replace', path: 'app.py', search: '(count - 2)', replace: 'count' }];
  const model = await scriptedModel([
    JSON.stringify({ rootCause: 'Perhaps the count.', confidence: 'low' }),
    toolReply('debug', { path: 'app.py', line: 10, expressions: ['count * 21'] }),
    toolReply('try_patch', { rootCause: 'The count is off by two.', confidence: 'certain', edits }),
    JSON.stringify({ test: regression }),
  ]);
  const port = await freePort();
  const report = await debug({
    cwd: makeFolder({ 'app.py': app }),
    command: ['python', '-m', 'flask', 'run', '--debug', '--port', `${port}`],
    request: curlFor(port),
    model: { provider: 'ollama', baseUrl: model.url, model: 'scripted' },
    regressionTest: true,
  });
  const sent = model.requests.map(({ text }) => text);

  expect(report, report.reason).toMatchObject({
    outcome: 'verified',
    regressionTest: expect.stringContaining('test_'),
  });
  expect(sent[0]).toContain('count = 2');
  expect(sent[2]).toContain('count * 21 = 42');
  expect(sent.join() + JSON.stringify(report)).not.toContain(cookie);
});
