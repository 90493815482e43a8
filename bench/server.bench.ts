import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { repositoryRoot } from '../scripts/commands';
import { pythonToolsBin } from '../scripts/tools-folder';
import { installPythonTools } from '../scripts/tools/python';
import { build } from '../scripts/vsix';
import { median } from './support/median';

const rounds = 11;
const targetRatio = 3;
const body = '{"item": "tea", "count": 2}';

interface Server {
  readonly name: string;
  readonly file: string;
  readonly text: string;
  readonly command: (port: number) => readonly [string, ...string[]];
}

const python = path.join(pythonToolsBin, 'python');
const servers: readonly Server[] = [
  {
    name: 'Flask',
    file: 'app.py',
    text: `from flask import Flask, request

app = Flask(__name__)


@app.post("/orders")
def order():
    total = 3 * request.json["count"]
    return {"total": totl}
`,
    command: (port) => [python, '-m', 'flask', 'run', '--debug', '--port', `${port}`],
  },
  {
    name: 'FastAPI',
    file: 'main.py',
    text: `from fastapi import FastAPI

app = FastAPI()


@app.post("/orders")
def order(body: dict):
    total = 3 * body["count"]
    return {"total": totl}
`,
    command: (port) => [python, '-m', 'uvicorn', 'main:app', '--reload', '--port', `${port}`],
  },
  {
    name: 'Express',
    file: 'server.js',
    text: `const express = require('express');

const app = express();
app.post('/orders', express.json(), (request, response) => {
  const total = 3 * request.body.count;
  response.json({ total: totl });
});
app.listen(process.env.PORT, '127.0.0.1');
`,
    command: () => ['npm', 'run', 'dev'],
  },
  {
    name: "Node's http",
    file: 'shop.js',
    text: readFileSync(path.join(repositoryRoot, 'examples/server/shop.js'), 'utf8'),
    command: () => [process.execPath, 'shop.js'],
  },
];

async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** From the server's start to its reply. */
async function startAndCall(
  [program, ...args]: readonly [string, ...string[]],
  url: string,
  options: { cwd: string; env: NodeJS.ProcessEnv },
): Promise<number> {
  const startedAt = performance.now();
  const child = spawn(program, args, { ...options, stdio: 'ignore', detached: true });
  const exited = once(child, 'exit');
  const request = { method: 'POST', body, headers: { 'content-type': 'application/json', connection: 'close' } };
  try {
    while (
      !(await fetch(url, request).then(
        (reply) => reply.arrayBuffer(),
        () => undefined,
      ))
    ) {
      if (child.exitCode !== null) throw new Error(`${args.join(' ')} ended before it replied.`);
      await sleep(5);
    }
    return performance.now() - startedAt;
  } finally {
    if (child.pid && child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
    await exited;
  }
}

async function measure(scratch: string, { name, file, text, command }: Server): Promise<void> {
  const cwd = mkdtempSync(path.join(scratch, 'project-'));
  writeFileSync(path.join(cwd, file), text);
  if (file.endsWith('.js'))
    writeFileSync(path.join(cwd, 'package.json'), JSON.stringify({ scripts: { dev: `node ${file}` } }));
  const [floors, fixes]: [number[], number[]] = [[], []];
  // Extra certificates slow every start of Node, and would flatter the ratio.
  const shared = {
    ...process.env,
    NODE_EXTRA_CA_CERTS: undefined,
    TRACEFIX_STATE_DIR: scratch,
    TRACEFIX_CONFIG_DIR: scratch,
  };
  const onFreePort = async (): Promise<
    [ReturnType<Server['command']>, string, { cwd: string; env: NodeJS.ProcessEnv }]
  > => {
    const port = await freePort();
    return [command(port), `http://127.0.0.1:${port}/orders`, { cwd, env: { ...shared, PORT: `${port}` } }];
  };
  for (let round = 0; round < rounds; round++) {
    floors.push((await startAndCall(...(await onFreePort()))) + (await startAndCall(...(await onFreePort()))));
    const [argv, url, options] = await onFreePort();
    const fix = ['fix', '--provider', 'none', '--json', '--request', `curl ${url} --json '${body}'`, '--', ...argv];
    const startedAt = performance.now();
    const { stdout } = spawnSync(process.execPath, [path.join(repositoryRoot, 'dist/cli.js'), ...fix], {
      ...options,
      encoding: 'utf8',
    });
    fixes.push(performance.now() - startedAt);
    if (!stdout.includes('"outcome": "verified"')) throw new Error(`${name} was not fixed:\n${stdout}`);
  }
  const [floor, whole] = [median(floors), median(fixes)];
  console.log(
    `server, ${name}: ${whole.toFixed(0)} ms against a floor of ${floor.toFixed(0)} ms, ${(whole / floor).toFixed(2)} times (target ${targetRatio})`,
  );
}

/** A verified fix of a typo behind a POST, as a whole process, beside two starts of that server and two requests. */
export async function benchmark(): Promise<void> {
  await installPythonTools();
  await build({ fast: true });
  const scratch = mkdtempSync(path.join(realpathSync(tmpdir()), 'tracefix-bench-'));
  symlinkSync(path.join(repositoryRoot, 'node_modules'), path.join(scratch, 'node_modules'));
  try {
    for (const server of servers) await measure(scratch, server);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
