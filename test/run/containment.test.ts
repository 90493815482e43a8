import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import * as fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { findSandbox } from '../../src/run/containment/containment';
import { Permissions } from '../../src/run/containment/permissions';
import { CopyRunner } from '../../src/run/copy-runner';
import { ProjectCopy } from '../../src/run/copy/project-copy';
import { makeFolder, snapshotFolder } from '../support/folders';
import { inBothLayers, startCounter } from './real-things';

const never = new AbortController().signal;
const python = (code: string, ...options: string[]) => ['python3', ...options, '-c', code];
const node = (code: string) => ['node', '-e', code];

async function openRunner(root: string, allowed: string[] = []) {
  const copy = await ProjectCopy.create(root, never);
  onTestFinished(() => copy.dispose());
  return (command: string[] | string, timeoutMs = 60_000) => {
    const given =
      typeof command === 'string'
        ? ({ kind: 'shell', line: command } as const)
        : ({ kind: 'argv', argv: command } as const);
    const recipe = { command: given, cwd: root, env: {} };
    const runner = new CopyRunner(copy, { root, overlay: new Map() }, recipe, timeoutMs, new Permissions(allowed));
    return runner.run({ ...recipe, seed: 1, isDecisive: true }, never);
  };
}

inBothLayers((isSandboxed) => {
  const hasPrivateWrites = isSandboxed && process.platform === 'linux';

  it('has the layer that it is meant to test', async () => {
    expect(Boolean(await findSandbox(never))).toBe(isSandboxed);
  });

  it('reaches no server that it did not start, and names the one that it called', async () => {
    const socketFile = path.join(makeFolder(), 'db.sock');
    const [server, local] = [await startCounter(), await startCounter(socketFile)];
    const run = await openRunner(makeFolder());
    const url = `http://localhost:${server.port}/`;
    const address = `127.0.0.1:${server.port}`;
    const calls: [string[], string][] = [
      [python(`import urllib.request; urllib.request.urlopen("${url}", b"x")`), address],
      [python(`import asyncio; asyncio.run(asyncio.open_connection("127.0.0.1", ${server.port}))`), address],
      [python(`import socket; socket.socket(socket.AF_UNIX).connect("${socketFile}")`), socketFile],
      [node(`fetch("${url}", { method: "POST" })`), address],
      [node(`require("http").get("${url}")`), address],
      [node(`require("http").get({ socketPath: "${socketFile}" })`), socketFile],
      [
        node(
          `child_process.execFileSync("python3", ["-c", "import socket; socket.create_connection(('localhost', ${server.port}))"], { env: { PATH: process.env.PATH } })`,
        ),
        address,
      ],
      [
        python(
          `import os, subprocess; subprocess.run(["node", "-e", "fetch('${url}')"], env={"PATH": os.environ["PATH"]}, check=True)`,
        ),
        address,
      ],
    ];
    for (const [command, target] of calls) {
      const { exitCode, blocked, output } = await run(command);
      expect({ exitCode, blocked }, `${command}\n${output}`).toEqual({
        exitCode: 1,
        blocked: [{ kind: 'network', target }],
      });
    }
    expect([server.requests, local.requests]).toEqual([0, 0]);
  });

  it('sends no datagram', async () => {
    const listener = createSocket('udp4').bind(0, '127.0.0.1');
    await once(listener, 'listening');
    onTestFinished(() => void listener.close());
    const { port } = listener.address();
    const run = await openRunner(makeFolder());
    for (const command of [
      python(`import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b"run", ("127.0.0.1", ${port}))`),
      node(`const s = dgram.createSocket("udp4"); s.send("run", ${port}, "127.0.0.1", () => s.close())`),
    ])
      expect((await run(command)).blocked).toEqual([{ kind: 'network', target: `127.0.0.1:${port}` }]);
    listener.send('test', port, '127.0.0.1');
    expect(String((await once(listener, 'message'))[0])).toBe('test');
  });

  it('changes no real file: by its path, through a link, in SQLite or by another program', async () => {
    const outside = makeFolder({ 'log.txt': 'one\n', 'data/rows.csv': 'a\n' });
    const root = makeFolder({
      'node_modules/pkg/index.js': 'require("fs").writeFileSync(__dirname + "/cache", "")',
      'keep/a': '',
    });
    fs.writeFileSync(path.join(root, 'home'), root);
    fs.symlinkSync(path.join(outside, 'data'), path.join(root, 'data'));
    const [log, database] = [path.join(outside, 'log.txt'), path.join(outside, 'app.db')];
    execFileSync('python3', ['-c', `import sqlite3; sqlite3.connect("${database}").execute("create table t (n)")`]);
    const before = [snapshotFolder(outside), snapshotFolder(root)];
    const run = await openRunner(root);
    const writes: [string[] | string, string][] = [
      [python(`open("${log}", "a").write("two\\n"); assert open("${log}").read() == "one\\ntwo\\n"`), log],
      [python('import os; os.remove("data/rows.csv")'), path.join(outside, 'data/rows.csv')],
      [python(`import os; assert os.system("rm -r " + open("home").read() + "/keep") == 0`), path.join(root, 'keep')],
      [node(`fs.appendFileSync("${log}", "two")`), log],
      [node('fs.createWriteStream("data/new.csv").end()'), path.join(outside, 'data/new.csv')],
      [node(`child_process.execSync("echo two >> ${log}")`), log],
      [node('require("pkg")'), path.join(root, 'node_modules/pkg/cache')],
      [`cd data && rm rows.csv`, path.join(outside, 'data/rows.csv')],
    ];
    for (const [command, target] of writes) {
      const { exitCode, blocked, output } = await run(command);
      expect({ isRefused: exitCode !== 0, blocked }, `${command}\n${output}`).toEqual(
        hasPrivateWrites ? { isRefused: false, blocked: [] } : { isRefused: true, blocked: [{ kind: 'file', target }] },
      );
    }
    const insert = `import sqlite3; c = sqlite3.connect("${database}"); c.execute("insert into t values (1)"); c.commit(); print(c.execute("select count(*) from t").fetchone())`;
    for (let time = 0; time < 2; time++)
      expect(await run(python(insert))).toMatchObject({ output: '(1,)\n', blocked: [] });
    expect([snapshotFolder(outside), snapshotFolder(root)]).toEqual(before);
  });

  it('moves a temporary file or folder into the project', async () => {
    const run = await openRunner(makeFolder({ 'out.txt': 'old' }));
    const inPython = `import os, pathlib, tempfile
folder = tempfile.mkdtemp(); open(folder + "/a", "w").write("new"); open(folder + "/b", "w").write("er")
pathlib.Path(folder, "a").replace("out.txt"); os.rename(folder, "moved")
print(open("out.txt").read() + open("moved/b").read(), os.path.exists(folder), len(os.listdir()))`;
    const inNode = `const folder = fs.mkdtempSync(os.tmpdir() + "/"); fs.writeFileSync(folder + "/a", "new"); fs.writeFileSync(folder + "/b", "er");
fs.renameSync(folder + "/a", "out.txt");
fs.promises.rename(folder, "step").then(() => fs.rename("step", folder, () => fs.rename(folder, "moved", (error) =>
  console.log(error ?? fs.readFileSync("out.txt") + fs.readFileSync("moved/b"), fs.existsSync(folder) || "False", fs.readdirSync(".").length))))`;
    for (const command of [python(inPython), node(inNode)])
      expect(await run(command)).toMatchObject({ output: 'newer False 2\n', blocked: [] });
  });

  it("uses a private copy of the project's database, when that is named by its full path", async () => {
    const root = makeFolder({ 'app.db': '' });
    fs.writeFileSync(path.join(root, 'name'), path.join(root, 'app.db'));
    const run = await openRunner(root);
    const create = python('import sqlite3; sqlite3.connect(open("name").read()).execute("create table t (n)")');
    expect(await run(create)).toMatchObject({ exitCode: 0, blocked: [] });
    expect(fs.readFileSync(path.join(root, 'app.db'), 'utf8')).toBe('');
  });

  it('shows no frame of a guard in the error of a call that it let through', async () => {
    const tests =
      'import os, sqlite3\ndef test_a(): os.rename("a", "b")\ndef test_b(): sqlite3.connect("no/such.db")\n';
    const { output } = await (await openRunner(makeFolder({ 'test_a.py': tests })))(['pytest', '-q']);
    expect(output).toContain('2 failed');
    expect(output).not.toContain('tracefix_');
  });

  it("lets npm start a package's tool", async () => {
    const root = makeFolder({
      'package.json': '{ "scripts": { "test": "tool" } }',
      'node_modules/.bin/tool': '#!/usr/bin/env node\nconsole.log("ran")\n',
    });
    fs.chmodSync(path.join(root, 'node_modules/.bin/tool'), 0o755);
    expect(await (await openRunner(root))(['npm', 'test', '--silent'])).toMatchObject({ output: 'ran\n', blocked: [] });
  });

  it('holds or refuses a program that loads no guard', async () => {
    const server = await startCounter();
    const run = await openRunner(makeFolder());
    const call = `import socket; socket.create_connection(("127.0.0.1", ${server.port}))`;
    const held = { kind: 'network', target: `127.0.0.1:${server.port}` };
    const curl = `curl -sS http://127.0.0.1:${server.port}/`;
    for (const [command, program] of [
      [python(call, '-I'), 'python3'],
      [`echo start; ${curl}`, 'curl'],
      [python(`import subprocess; subprocess.run("${curl}".split(), check=True)`), 'curl'],
      [node(`child_process.execSync("${curl}")`), 'curl'],
    ] as [string[], string][]) {
      const { blocked, output } = await run(command);
      if (hasPrivateWrites || !isSandboxed)
        expect(blocked, output).toEqual([isSandboxed ? held : { kind: 'program', target: program }]);
    }
    expect(server.requests).toBe(0);
  });

  it('lets ordinary work through', async () => {
    const run = await openRunner(
      makeFolder({
        'package.json': '{ "scripts": { "test": "mkdir -p out && node own.js > out/log 2>&1" } }',
        'own.js': `const server = require('http').createServer((_, reply) => reply.end('hi')).listen(0, async () => {
          const code = 'import urllib.request as u; u.urlopen("http://localhost:' + server.address().port + '")';
          await require('util').promisify(require('child_process').execFile)('python3', ['-c', code]);
          require('fs').writeFileSync(require('os').tmpdir() + '/own-' + process.ppid, await (await fetch('http://localhost:' + server.address().port)).text());
          process.exit();
        });`,
        'own.py': `import multiprocessing, socket, subprocess, tempfile
if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as server:
        open(folder + "/a", "w").close()
        socket.create_connection(server.getsockname()).close()
    with multiprocessing.get_context("spawn").Manager() as manager:
        manager.list().append(1)
    subprocess.run(["git", "--version"], stdout=subprocess.DEVNULL, check=True)
`,
      }),
    );
    for (const command of ['npm test', 'python3 own.py']) {
      const { exitCode, blocked, output } = await run(command);
      expect({ exitCode, blocked }, output).toEqual({ exitCode: 0, blocked: [] });
    }
  });

  it('has for real what is allowed, and nothing more', async () => {
    const [allowed, other] = [await startCounter(), await startCounter()];
    const outside = makeFolder({ 'a.txt': '', 'b.txt': '' });
    const socketFile = path.join(outside, 'db.sock');
    const local = await startCounter(socketFile);
    const run = await openRunner(makeFolder(), [`127.0.0.1:${allowed.port}`, path.join(outside, 'a.txt'), socketFile]);
    const { blocked } = await run(
      node(`(async () => {
        fs.appendFileSync("${outside}/a.txt", await (await fetch("http://localhost:${allowed.port}")).text());
        await new Promise((done) => http.get({ socketPath: "${socketFile}" }, done));
        await fetch("http://localhost:${other.port}").catch(() => fs.appendFileSync("${outside}/b.txt", "x"));
      })()`),
    );
    expect([allowed.requests, local.requests, other.requests]).toEqual([1, 1, 0]);
    expect(['a.txt', 'b.txt'].map((name) => fs.readFileSync(path.join(outside, name), 'utf8'))).toEqual(['ok', '']);
    expect(blocked[0]).toEqual({ kind: 'network', target: `127.0.0.1:${other.port}` });
  });

  it("keeps the environment's PATH under bash -c, whatever ~/.bashrc says", async () => {
    const home = makeFolder({ '.bashrc': 'export PATH=/elsewhere:$PATH' });
    const root = makeFolder();
    const recipe = {
      command: { kind: 'argv', argv: ['bash', '-c', 'echo $PATH'] } as const,
      cwd: root,
      env: { HOME: home, SHLVL: null },
    };
    const runner = await CopyRunner.create({ root, overlay: new Map() }, recipe, 60_000, never);
    onTestFinished(() => runner.copy.dispose());
    expect((await runner.run({ ...recipe, env: undefined, seed: 1 }, never)).output.trim()).toBe(process.env.PATH);
  });

  it('ends a run at its time limit, with its output so far', async () => {
    const run = await openRunner(makeFolder());
    expect(await run('echo begun; sleep 600', 3000)).toMatchObject({ timedOut: true, output: 'begun\n' });
  });
});
