import * as fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { writeAllowed } from '../../src/system/allowed-store';
import { startCounter } from '../run/real-things';
import { makeFolder } from '../support/folders';
import { tracefix } from './tracefix';

async function billing() {
  const server = await startCounter();
  const log = path.join(makeFolder(), 'log.txt');
  const root = makeFolder({
    'bill.js': `(async () => {
  const total = await fetch('http://localhost:${server.port}/', { method: 'POST' });
  console.log(total.stauts.toFixed());
})();\n`,
    'log.py': `open(${JSON.stringify(log)}, "a").write("row\\n")\ntotal = 1\nprint(totl)\n`,
  });
  const run = (...args: string[]) => tracefix(root, ['run', '--provider', 'none', '--json', ...args]);
  return { server, log, root, run, target: `127.0.0.1:${server.port}` };
}

it("has no effect beyond the user's own run", async () => {
  const { server, log, run, target } = await billing();
  const { json } = await run('--', 'node', 'bill.js');
  expect(json.blocked).toEqual([{ kind: 'network', target }]);
  expect(json.reason).toContain(`--allow ${target}`);
  expect((await run('--', 'python3', 'log.py')).json.outcome).toBe(
    process.platform === 'linux' ? 'verified' : 'unverified',
  );
  expect([server.requests, fs.readFileSync(log, 'utf8')]).toEqual([1, 'row\n']);
});

it('with --allow, says how often it will run, and runs twice more', async () => {
  const { server, run } = await billing();
  const { json, stderr } = await run('--allow', `localhost:${server.port}`, '--', 'node', 'bill.js');
  expect(stderr).toContain('runs once as it is, and once for each patch');
  expect([json.outcome, server.requests], json.reason).toEqual(['verified', 3]);
});

it('uses, lists and withdraws what is always allowed', async () => {
  const { root, run, target } = await billing();
  await writeAllowed(root, [target, 'go']);
  expect((await run('--', 'node', 'bill.js')).json.outcome).toBe('verified');
  expect((await tracefix(root, ['permissions'])).stdout).toBe(`${target}\ngo\n`);
  await tracefix(root, ['permissions', 'withdraw', target.replace('127.0.0.1', 'localhost')]);
  expect((await tracefix(root, ['permissions', '--json'])).json.allowed).toEqual(['go']);
  expect(await tracefix(root, ['permissions', 'withdraw', 'make'])).toMatchObject({ status: 2 });
});

it('refuses a target that it cannot read before anything runs', async () => {
  const { server, run } = await billing();
  const { status, json } = await run('--allow', '5432', '--', 'node', 'bill.js');
  expect([status, server.requests, JSON.stringify(json)]).toEqual([2, 0, expect.stringContaining('HOST:PORT')]);
});

it('without a sandbox, says so in the doctor, and refuses the write that it cannot keep private', async () => {
  const { root, log } = await billing();
  const options = { env: { TRACEFIX_SANDBOX: 'off' } };
  const { json } = await tracefix(root, ['run', '--provider', 'none', '--json', '--', 'python3', 'log.py'], options);
  expect(json).toMatchObject({ outcome: 'unverified', blocked: [{ kind: 'file', target: log }] });
  expect(fs.readFileSync(log, 'utf8')).toBe('row\n');
  expect((await tracefix(root, ['doctor', '--provider', 'none'], options)).stdout).toMatch(
    /warning +Sandbox +.*guards/,
  );
});
