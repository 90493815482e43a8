import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test, vi } from 'vitest';
import { makeFolder, snapshotFolder, writeFiles } from '../support/folders';
import { debugIn, isAlive, languages, makeProject, shop } from './sessions';

/** The loopback and other addresses that a process listens on, as the kernel writes them. Linux only. */
function listeningAddresses(pid: number | 'self') {
  if (!existsSync('/proc/net/tcp')) return [];
  const links = readdirSync(`/proc/${pid}/fd`).map((name) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${name}`);
    } catch {
      return '';
    }
  });
  return ['tcp', 'tcp6']
    .filter((table) => existsSync(`/proc/net/${table}`))
    .flatMap((table) => readFileSync(`/proc/net/${table}`, 'utf8').split('\n'))
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => row[3] === '0A' && links.includes(`socket:[${row[9]}]`))
    .map((row) => row[1]);
}

test('100 starts and stops leave no process, port or folder', { timeout: 600_000 }, async () => {
  const root = makeFolder({ ...shop, '../tmp/.keep': '' });
  const temporary = path.join(root, '../tmp');
  vi.stubEnv('TMPDIR', temporary);
  onTestFinished(() => void vi.unstubAllEnvs());
  const before = listeningAddresses('self');
  const pids: number[] = [];
  let started = 0;
  const cycle = async () => {
    while (started < 100) {
      const session = await debugIn(root, started++ % 25 === 0 ? ['python', 'app.py'] : ['node', 'app.js']);
      pids.push(Number(session.pid));
      for (const address of listeningAddresses(Number(session.pid))) expect(address).toMatch(/^0100007F:/);
      await session.stop();
      // A port cannot outlive the process that listens on it.
      expect(isAlive(session.pid)).toBe(false);
    }
  };
  await Promise.all([cycle(), cycle()]);
  expect(pids.filter(Number.isInteger)).toHaveLength(100);
  expect(listeningAddresses('self')).toEqual(before);
  expect(readdirSync(temporary)).toEqual(['.keep']);
});

test.each(languages)('a cancel while $program is probed leaves the source as it was', async ({ program, file }) => {
  const root = makeFolder(shop);
  const before = snapshotFolder(root);
  const cancel = new AbortController();
  const session = await debugIn(root, [program, file], { signal: cancel.signal });
  await session.addBreakpoint({ kind: 'line', file, line: 3, logMessage: 'count is {count}' });
  await session.addBreakpoint({ kind: 'line', file, line: 4 });
  await session.resume('continue');
  expect(session.takeOutput()).toBe('count is 1\n');
  expect(snapshotFolder(root)).toEqual(before);
  cancel.abort();
  await expect.poll(() => session.status().state, { timeout: 60_000 }).toBe('terminated');
  expect(isAlive(session.pid)).toBe(false);
  expect(snapshotFolder(root)).toEqual(before);
});

test('a kill of Tracefix ends its paused programs, and leaves the source as it was', async () => {
  const root = makeProject(shop);
  const before = snapshotFolder(root);
  const host = `import { startDebugger } from ${JSON.stringify(path.resolve(__dirname, '../../src/debugger'))};
    Promise.all(${JSON.stringify(languages)}.map(async ({ program, file }) => {
      const recipe = { command: { kind: 'argv', argv: [program, file] }, cwd: process.cwd(), env: {} };
      const session = await startDebugger({ recipe, root: process.cwd() }, new AbortController().signal);
      await session.addBreakpoint({ kind: 'line', file, line: 4 });
      await session.resume('continue');
      return session.pid;
    })).then((pids) => console.log(pids.join()));`;
  writeFiles(root, { '../host.js': host });
  const outfile = path.join(root, '../built.js');
  const define = { __dirname: JSON.stringify(path.resolve(__dirname, '../../src/system')) };
  buildSync({ entryPoints: [path.join(root, '../host.js')], outfile, bundle: true, platform: 'node', define });
  const child = spawn(process.execPath, [outfile], { cwd: root, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const pids = String((await once(child.stdout, 'data'))[0])
    .split(',')
    .map(Number);
  expect(pids.map(isAlive)).toEqual([true, true]);
  child.kill('SIGKILL');
  await expect.poll(() => pids.map(isAlive), { timeout: 60_000 }).toEqual([false, false]);
  expect(snapshotFolder(root)).toEqual(before);
});
