// One process of probes/tracefix_sandbox serves every launch by forking, so that none waits for Python to start.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { probePath } from '../../system/assets';

const startUp = 'import sys; sys.path.insert(0, sys.argv[1]); from tracefix_sandbox.main import main; main()';
const idleMs = 5_000;

interface Helper {
  readonly input: Socket;
  /** Fires if it cannot start, or dies. */
  readonly gone: AbortSignal;
}

let current: Helper | undefined;
let idleTimer: NodeJS.Timeout | undefined;

function start(): Helper {
  // The system's own Python starts fastest, and no project chooses it.
  const python = existsSync('/usr/bin/python3') ? '/usr/bin/python3' : 'python3';
  const child = spawn(python, ['-I', '-S', '-B', '-X', 'utf8', '-c', startUp, probePath('')], {
    cwd: '/',
    env: { PATH: process.env.PATH },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const gone = new AbortController();
  const input = (child.stdin as Socket).on('error', () => undefined).unref();
  const helper = { input, gone: gone.signal };
  const forget = (status: unknown): void => {
    if (current === helper) current = undefined;
    // With status 0 it has passed every request on.
    if (status !== 0) gone.abort();
  };
  child.on('error', forget).on('exit', forget).unref();
  return helper;
}

/** The running helper, or a new one. It never keeps this process alive, and ends when its input does or it is idle. */
export function sandboxHelper(): Helper {
  const helper = (current ??= start());
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => {
    helper.input.end();
    if (current === helper) current = undefined;
  }, idleMs).unref();
  return helper;
}

/** Starts the helper early, for a launch that is likely to come. */
export function warmUpSandbox(): void {
  if (process.platform === 'linux' && process.env.TRACEFIX_SANDBOX !== 'off') sandboxHelper();
}
