import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import path from 'node:path';
import type { Tree } from '../probes/process-tree.cjs';
import { probePath } from './assets';

type Leftover = { readonly tree: Tree } | { readonly folder: string };

const leftovers = new Map<number, Leftover>();
let lastId = 0;
let input: Socket | undefined;

function send(id: number): void {
  input?.write(`${JSON.stringify({ id, leftover: leftovers.get(id) })}\n`);
}

/** Starts the watchdog, unless it is running. It never keeps this process alive. */
export function startWatchdog(): void {
  if (input) return;
  const child = spawn(process.execPath, [probePath('watchdog.cjs')], {
    cwd: path.parse(process.execPath).root,
    env: { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  const pipe = child.stdin as Socket;
  const forget = (): void => {
    if (input === pipe) input = undefined;
  };
  child.on('error', forget).on('exit', forget).unref();
  input = pipe.on('error', forget).unref();
  for (const id of leftovers.keys()) send(id);
}

/** Has a process tree ended, or a folder removed, should Tracefix be killed. Call the result to withdraw that. */
export function cleanUpIfKilled(leftover: Leftover): () => void {
  startWatchdog();
  const id = ++lastId;
  leftovers.set(id, leftover);
  send(id);
  return () => {
    leftovers.delete(id);
    send(id);
  };
}
