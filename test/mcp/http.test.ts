import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { spawn } from 'node:child_process';
import { cliPath, tracefix } from '../cli/tracefix';
import { isAlive, shop } from '../debugger/sessions';
import { makeFolder } from '../support/folders';
import { agentOf } from './server';

test('HTTP admits only its token from loopback names, keeps clients apart, and ends what they leave', async () => {
  const root = makeFolder(shop);
  const server = spawn(process.execPath, [cliPath, 'mcp', '--provider', 'none', '--http', '0'], { cwd: root });
  onTestFinished(() => void server.kill());
  const [, url = '', token] = /(http:\S+)\n.*Bearer (\S+)/.exec(String((await once(server.stderr, 'data'))[0])) ?? [];
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  const authorization = `Bearer ${token}`;
  const post = async (headers: Record<string, string>) => {
    const [response] = (await once(request(url, { method: 'POST', headers }).end('{}'), 'response')) as [
      IncomingMessage,
    ];
    return `${response.statusCode} ${await text(response)}`;
  };
  expect(await post({})).toMatch(/^401 .*Authorization: Bearer/);
  expect(await post({ authorization: 'Bearer wrong' })).toMatch(/^401/);
  expect(await post({ authorization, host: 'shop.invalid' })).toMatch(/^403/);
  expect(await post({ authorization, origin: 'https://shop.invalid' })).toMatch(/^403/);
  const taken = await tracefix(root, ['mcp', '--provider', 'none', '--http', new URL(url).port]);
  expect(taken).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('Cannot listen on port') });

  const join = async (options?: ConstructorParameters<typeof Client>[1]) => {
    const client = new Client({ name: 'test', version: '1.0.0' }, options);
    await client.connect(
      new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization } } }),
    );
    onTestFinished(() => client.close());
    const agent = agentOf(client);
    return { ...agent, ...(await agent.start(root, 'node', 'app.js')) };
  };
  const [leaving, modern] = await Promise.all([join(), join({ versionNegotiation: { mode: 'auto' } })]);
  expect(await modern.errorOf('debugger_get_stack', { sessionId: leaving.sessionId })).toContain('Session not found');
  await leaving.client.close();
  await expect.poll(() => isAlive(leaving.started.pid), { timeout: 60_000 }).toBe(false);
  expect(await modern.use('step_over')).toMatchObject({ state: 'paused' });
  server.kill();
  expect(await once(server, 'exit')).toEqual([0, null]);
  expect(isAlive(modern.started.pid)).toBe(false);
});
