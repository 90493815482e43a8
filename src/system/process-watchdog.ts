import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import path from 'node:path';
import type { Tree } from '../probes/process-tree.cjs';
import { probePath } from './assets';

type Leftover = { readonly tree: Tree } | { readonly folder: string };

/** A shell waits for next to nothing, and starts Node only if the last whole line lists something. */
const waitInShell =
  'while IFS= read -r line; do last=$line; done; [ "${last:-[]}" = "[]" ] || printf "%s\\n" "$last" | "$@"';
const idleMs = 5_000;

const leftovers = new Set<Leftover>();
let input: Socket | undefined;
let idleTimer: NodeJS.Timeout | undefined;

/** Each line is the whole list. */
function send(): void {
  input?.write(`${JSON.stringify([...leftovers])}\n`);
  clearTimeout(idleTimer);
  if (leftovers.size > 0) return;
  idleTimer = setTimeout(() => {
    input?.end();
    input = undefined;
  }, idleMs).unref();
}

/** Starts the watchdog, unless it is running. It never keeps this process alive, and ends when it has nothing to watch. */
export function startWatchdog(): void {
  if (input) return;
  const watchdog = [process.execPath, probePath('watchdog.cjs')];
  const [program = '', ...args] =
    process.platform === 'win32' ? watchdog : ['/bin/sh', '-c', waitInShell, 'tracefix-watchdog', ...watchdog];
  const child = spawn(program, args, {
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
  send();
}

/** Has a process tree ended, or a folder removed, should Tracefix be killed. Call the result to withdraw that. */
export function cleanUpIfKilled(leftover: Leftover): () => void {
  startWatchdog();
  leftovers.add(leftover);
  send();
  return () => {
    leftovers.delete(leftover);
    send();
  };
}
