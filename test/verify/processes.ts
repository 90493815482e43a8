import { execFileSync, spawn } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { expect, onTestFinished } from 'vitest';
import { makeFolder } from '../support/folders';

/** Long enough for a busy machine. These limits catch hangs; they are not speed targets. */
export const patiently = { timeout: 60_000, interval: 50 };

/** A killed process that nobody has collected yet is not alive. */
export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/**
 * Python that starts one child in its own group, one in a new session, and one that also drops its environment,
 * then writes all four ids to the file that PIDS names.
 */
export const familyScript = `
import os, subprocess, sys, time
sleep = [sys.executable, "-c", "import time; time.sleep(300)", os.environ["PIDS"]]
children = [subprocess.Popen(sleep), subprocess.Popen(sleep, start_new_session=True)]
if "leave" not in sys.argv:
    children.append(subprocess.Popen(sleep, start_new_session=True, env={}))
with open(os.environ["PIDS"] + ".new", "w") as ids:
    ids.write(" ".join(str(pid) for pid in [os.getpid(), *(child.pid for child in children)]))
os.rename(os.environ["PIDS"] + ".new", os.environ["PIDS"])
print("started", flush=True)
if "leave" not in sys.argv:
    time.sleep(300)
`;

export async function readFamily(file: string) {
  await expect.poll(() => fs.existsSync(file), patiently).toBe(true);
  return fs.readFileSync(file, 'utf8').split(' ').map(Number);
}

/** The living processes that have this word among their arguments. A contained run has ids and files of its own. */
export function processesWith(word: string) {
  const rows = execFileSync('ps', ['-axww', '-o', 'pid=,command='], { encoding: 'utf8' }).split('\n');
  return rows.filter((row) => row.includes(word)).map((row) => Number.parseInt(row, 10));
}

/** The three children of a contained `familyScript`. */
export async function findFamily(word: string) {
  await expect.poll(() => processesWith(word).length, patiently).toBe(3);
  return processesWith(word);
}

export async function expectEnded(pids: number[]) {
  expect(pids.length).toBeGreaterThanOrEqual(3);
  await expect.poll(() => pids.filter(isAlive), patiently).toEqual([]);
}

/** Runs TypeScript that imports from src in a process of its own, bundled as the product is, for a test to kill. */
export function startHost(source: string, env: NodeJS.ProcessEnv) {
  const sources = path.resolve(__dirname, '../../src');
  const outfile = path.join(makeFolder(), 'host.cjs');
  buildSync({
    stdin: { contents: source, resolveDir: sources, loader: 'ts' },
    bundle: true,
    platform: 'node',
    external: ['vscode'],
    outfile,
    logLevel: 'error',
  });
  fs.cpSync(path.join(sources, 'probes'), path.join(outfile, '../probes'), { recursive: true });
  const host = spawn(process.execPath, [outfile], { env: { ...process.env, ...env }, stdio: 'inherit' });
  onTestFinished(() => void host.kill('SIGKILL'));
  return host;
}
