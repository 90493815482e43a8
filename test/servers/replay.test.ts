import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createPatch } from 'diff';
import { describe, expect, test, vi, onTestFinished } from 'vitest';
import { debug, verifyPatch } from '../../src';
import { tracefix } from '../cli/tracefix';
import { startCounter } from '../run/real-things';
import { makeFolder, snapshotFolder } from '../support/folders';
import { cookie, curlFor, django, express, fastapi, flask, freePort, makeApp, type App } from './apps';

function withoutSandbox() {
  vi.stubEnv('TRACEFIX_SANDBOX', 'off');
  onTestFinished(() => void vi.unstubAllEnvs());
}

describe('fix --request', () => {
  test.each([
    ['Flask', flask, 'off'],
    ['Django', django, 'off'],
    ['FastAPI', fastapi, 'off'],
    ['Express', express, 'off'],
  ])("verifies a typo in %s, beside the user's server (%#)", async (_, app, sandbox) => {
    const root = makeApp(app);
    const own = await startCounter();
    const before = snapshotFolder(root);
    const args = [
      'fix',
      '--json',
      '--provider',
      'none',
      '--request',
      curlFor(own.port),
      '--',
      ...app.command(own.port),
    ];
    const { json, stdout, stderr } = await tracefix(root, args, { env: { TRACEFIX_SANDBOX: sandbox } });

    expect(json.outcome, json.reason).toBe('verified');
    expect(json.patch).toMatch(/^\+.*total"?: total/m);
    expect(json.before.exchange).toMatchObject({
      request: 'POST /orders',
      body: '{"count": 2}',
      reply: { status: 500 },
    });
    expect(json.after.exchange.reply).toEqual({ status: 200, text: expect.stringMatching(/"total": ?6/) });
    expect(json.values.at(-1).variables).toContainEqual(expect.objectContaining({ name: 'total', preview: '6' }));
    expect(own.requests).toBe(0);
    expect(snapshotFolder(root)).toEqual(before);
    expect(stdout + stderr).not.toContain(cookie);
  });
});

describe('a patch to a server', () => {
  async function judge(app: App, edit: (text: string) => string) {
    const cwd = makeApp(app);
    const text = readFileSync(path.join(cwd, app.source), 'utf8');
    const port = await freePort();
    const command = app === flask ? ['flask', 'run', '--port', `${port}`] : ['node', 'server.js', `${port}`];
    return verifyPatch({ cwd, command, request: curlFor(port), patch: createPatch(app.source, text, edit(text)) });
  }
  const beforeListen = (line: string) => (text: string) => text.replace('app.listen', `${line}\napp.listen`);

  test.each([
    ['a 404', flask, (text: string) => text.replace('"/orders"', '"/order"'), /answers POST \/orders with 404/],
    [
      "a 200 from Flask's error handler",
      flask,
      (text: string) => `${text}\n\napp.register_error_handler(Exception, lambda error: "ok")\n`,
      /still raises NameError/,
    ],
    [
      "a 200 from Express's error handler",
      express,
      beforeListen("app.use((error, request, response, next) => response.send('ok'));"),
      /still raises ReferenceError/,
    ],
    [
      'a 200 from a route that takes any path',
      express,
      (text: string) =>
        beforeListen("app.use((request, response) => response.send('ok'));")(text.replace('/orders', '/order')),
      /a catch-all answers it/,
    ],
  ])('is refuted when the 500 becomes %s', async (_, app, edit, reason) => {
    expect(await judge(app, edit)).toMatchObject({ outcome: 'refuted', reason: expect.stringMatching(reason) });
  });

  test('raises a doubt when it changes a call that worked', async () => {
    const helper = 'function price(text) {\n  return JSON.parse(text);\n}\n';
    const source = helper + String(express.files['server.js']).replace('totl', "[price('12'), price('4,5')]");
    const app = { ...express, files: { ...express.files, 'server.js': source } };
    const report = await judge(app, (text) =>
      text.replace('JSON.parse(text)', "JSON.parse(text.replace(',', '.')) * 100"),
    );
    expect(report).toMatchObject({
      outcome: 'unverified',
      reason: expect.stringMatching(/gave 12, and now gives 1200/),
    });
  });

  test('is not refuted by a curl that calls the running server', async () => {
    const own = await startCounter();
    const cwd = makeApp(flask);
    const text = String(flask.files['app.py']);
    const patch = createPatch('app.py', text, text.replace('totl', 'total'));
    const command = ['curl', '-f', `http://127.0.0.1:${own.port}/orders`];
    const report = await verifyPatch({ cwd, command, patch, allow: [`localhost:${own.port}`] });
    expect(report).toMatchObject({ outcome: 'unverified', reason: expect.stringContaining('--request') });
    expect(own.requests).toBe(0);
  });
});

describe('a replay', () => {
  const serving = (handler: string) =>
    makeFolder({ 'server.js': `require('http').createServer((request, response) => {\n${handler}\n}).listen(0);\n` });
  const command = ['node', 'server.js'];

  test('finds the error behind a 500 that logs nothing, and goes only to our server whatever host it names', async () => {
    const cwd = serving(`const total = 6;
try {
  response.end(String(totl));
} catch {
  response.writeHead(500).end();
}`);
    const report = await debug({ cwd, command, request: 'https://shop.invalid/orders' });
    expect(report, report.reason).toMatchObject({ outcome: 'verified', failure: { type: 'ReferenceError' } });
  });

  test('asks before it reaches a database server, and then sends the request once for each side', async () => {
    const database = await startCounter();
    const cwd = serving(`const total = 6;
fetch('http://127.0.0.1:${database.port}').then(() => response.end(String(totl))).catch((error) => {
  console.error(error);
  response.writeHead(500).end();
});`);
    const target = `127.0.0.1:${database.port}`;
    expect(await debug({ cwd, command, request: '/' })).toMatchObject({ failure: null, blocked: [{ target }] });
    expect(database.requests).toBe(0);
    const report = await debug({ cwd, command, request: '/', allow: [target] });
    expect([report.outcome, database.requests], report.reason).toEqual(['verified', 2]);
  });

  test('hides the credentials that the server prints, returns and holds', async () => {
    const cwd = serving(`const given = request.headers.authorization.slice(7);
console.log('got', given);
response.writeHead(500).end(given);
console.error(new Error('unknown ' + given));`);
    const report = await debug({
      cwd,
      command,
      request: `curl localhost/orders -H 'Authorization: Bearer plain-words'`,
    });
    expect(report.failure?.message).toContain('unknown');
    expect(JSON.stringify(report)).not.toContain('plain-words');
  });

  test.each([
    ['never listens', 'setInterval(() => {}, 99);', /did not listen on any port within the limit of 2 s/],
    ['ends at once', '', /stopped before it listened/],
    [
      'never ends its reply',
      "require('http').createServer((_, response) => response.write('a')).listen(process.argv[2]);",
      /did not finish its reply to GET \/ within the limit of 2 s/,
    ],
  ])('says so when the server %s, and leaves no process', async (_, code, reason) => {
    withoutSandbox();
    const cwd = makeFolder({ 'server.js': code });
    const port = String(await freePort());
    const report = await debug({ cwd, command: [...command, port], request: `localhost:${port}`, timeoutMs: 2000 });
    expect(report).toMatchObject({ outcome: 'no-fix', reason: expect.stringMatching(reason) });
    expect(execFileSync('ps', ['-A', '-o', 'args']).toString()).not.toContain(`server.js ${port}`);
  });
});
