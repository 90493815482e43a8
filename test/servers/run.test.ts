import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { createPatch } from 'diff';
import { expect, onTestFinished, test, vi } from 'vitest';
import { verifyGivenPatch } from '../../src/engine/verify-patch';
import { patchFromDiff } from '../../src/patch';
import { markOf } from '../../src/protocol/wording';
import { startTracefix, tracefix } from '../cli/tracefix';
import { makeFolder } from '../support/folders';
import { cookie, django, express, fastapi, flask, freePort, makeApp, postOrder, type App } from './apps';

async function serve(app: App, flags: string[]) {
  const [root, port] = [makeApp(app), await freePort()];
  // The probes take a server under a test runner for one of its tests.
  const env = { VITEST: undefined, TRACEFIX_STATE_DIR: path.join(root, '../state') };
  const started = startTracefix(root, ['run', '--provider', 'none', ...flags, '--', ...app.command(port)], { env });
  onTestFinished(async () => void (started.child.kill() && (await started.ended)));
  let printed = '';
  for (const stream of [started.child.stdout, started.child.stderr]) stream.on('data', (text) => (printed += text));
  const waitFor = (text: string) => vi.waitFor(() => expect(printed).toContain(text), { timeout: 60_000 });
  return { ...started, root, port, waitFor, printed: () => printed };
}

test.each([
  ['FastAPI', fastapi],
  ['Express', express],
])('run --json records the failing POST of %s, and stops after its result', async (_, app) => {
  const { ended, port } = await serve(app, ['--json']);
  expect((await postOrder(port)).status).toBe(500);
  const { json } = await ended;
  expect(json, json.reason).toMatchObject({ outcome: 'verified', after: { exchange: { body: '{"count": 2}' } } });
});

test('a server stays up beside the work, and its cookie is neither shown nor stored', async () => {
  const { child, ended, root, port, waitFor, printed } = await serve(flask, ['--apply', '--verbose']);
  await vi.waitFor(() => fetch(`http://127.0.0.1:${port}/health`), { timeout: 60_000, interval: 200 });
  await postOrder(port);
  await postOrder(port);
  await waitFor('Applied to app.py');
  await vi.waitFor(async () => expect((await postOrder(port)).status).toBe(200), { timeout: 30_000, interval: 500 });
  child.kill('SIGINT');

  expect((await ended).status).toBe(0);
  expect(printed().match(/Looking for a fix with a second server/g)).toHaveLength(1);
  expect(printed()).toContain('1 other request still succeeded');
  const history = path.join(root, '../state/history');
  const stored = readdirSync(history).map((name) => readFileSync(path.join(history, name), 'utf8'));
  expect(stored).toHaveLength(1);
  expect(printed() + stored.join()).not.toContain(cookie);
});

test('Ctrl+C after a failure still gives its result', async () => {
  const { child, ended, port } = await serve(django, []);
  await postOrder(port);
  child.kill('SIGINT');
  expect((await ended).stdout).toMatch(/Verified: POST \/orders now succeeds/);
});

const bareServer = (handler: string): App => ({
  source: 'server.js',
  command: (port) => ['node', 'server.js', String(port)],
  files: {
    'server.js': `require('http').createServer((request, response) => {\n${handler}\n}).listen(process.argv[2]);\n`,
  },
});

test('a server has no time limit, and a request that crashes it is replayed with its body', async () => {
  const app = bareServer("if (request.method === 'GET') return response.end();\nrequest.pipe(respnse);");
  const { ended, port } = await serve(app, ['--json', '--timeout', '6']);
  await vi.waitFor(() => fetch(`http://127.0.0.1:${port}`), { timeout: 60_000, interval: 200 });
  await new Promise((resolve) => setTimeout(resolve, 6000));
  const socket = connect(port, '127.0.0.1').on('error', () => undefined);
  socket.write('POST /echo HTTP/1.1\r\nHost: localhost\r\nContent-Length: 5\r\n\r\nhello');
  const { json } = await ended;
  expect(json, json.reason).toMatchObject({ outcome: 'verified', after: { exchange: { reply: { text: 'hello' } } } });
});

test('a script that calls its own server is run again as a script', async () => {
  const port = await freePort();
  const root = makeFolder({
    'check.js': `const server = require('http').createServer((_, response) => response.writeHead(500).end()).listen(${port});
fetch('http://127.0.0.1:${port}').then((reply) => {
  server.close().closeAllConnections();
  console.log(replyy.status);
});
`,
  });
  const args = ['run', '--json', '--provider', 'none', '--', 'node', 'check.js'];
  const { json } = await tracefix(root, args, { env: { VITEST: undefined } });
  expect(json, json.reason).toMatchObject({ outcome: 'verified', after: { output: '500\n' } });
});

test('a patch that breaks a request which was seen to succeed is refuted', async () => {
  const app = bareServer(`const total = 6;
if (request.url === '/orders') response.end(String(totl));
else response.writeHead(request.url === '/health' ? 200 : 404).end();`);
  const project = { root: makeApp(app), overlay: new Map() };
  const text = String(app.files['server.js']);
  const patch = await patchFromDiff(
    project,
    createPatch('server.js', text, text.replace('totl', 'total').replace('health', 'well')),
  );
  const [request, ...others] = ['/orders', '/gone', '/health'].map((path) => ({ method: 'GET', path, headers: [] }));
  const command = { kind: 'argv', argv: app.command(await freePort()) } as const;
  const recipe = { command, cwd: project.root, env: {}, replay: { request, others } };
  const { outcome, reason, verdict } = await verifyGivenPatch(
    { project, recipe, patch },
    {},
    new AbortController().signal,
  );
  expect([outcome, reason]).toEqual(['refuted', 'The patch breaks GET /health (200 before, 404 after).']);
  expect(verdict?.checks.map(markOf)[3]).toBe('failed');
});
