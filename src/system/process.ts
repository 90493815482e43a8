import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import crossSpawn from 'cross-spawn';
import { endTree, runningProcessIds } from '../probes/process-tree.cjs';
import { TracefixError } from './errors';
import { randomId } from './ids';
import { limits } from './limits';
import { cleanUpIfKilled, startWatchdog } from './process-watchdog';
import type { Command } from './recipe';

export interface RunOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly timeoutMs: number;
  readonly stdin?: string;
  /** Standard input that arrives while the command runs, in place of `stdin`. */
  readonly input?: Readable;
  /** The command works on the user's own files, so it is interrupted, and given time to tidy up, before it is killed. */
  readonly inPlace?: boolean;
  /** Called once the command is under way. */
  readonly onStart?: () => void;
  /** Sees all output as it arrives, including what `RunResult.output` drops. */
  readonly onOutput?: (text: string, stream: 'stdout' | 'stderr') => void;
}

export interface RunResult {
  /** Null when a signal ended the process. */
  readonly exitCode: number | null;
  readonly signal: NodeJS.Signals | null;
  readonly timedOut: boolean;
  /** The end of both streams, in order of arrival. */
  readonly output: string;
  readonly durationMs: number;
}

/** How long to wait for output after the tree has ended, in case something that escaped it holds the pipes. */
const drainMs = 2000;
const tidyUpMs = 3000;

function notStarted(file: string, cause: unknown): TracefixError {
  const nextStep = 'Check its name and its folder, and that it is installed and on PATH.';
  return new TracefixError('command-not-started', `Could not start "${file}".`, nextStep, { cause });
}

/** Does what Ctrl+C does. False where that cannot be done, as on Windows. */
function interrupt(processGroup: number): boolean {
  try {
    return process.platform !== 'win32' && process.kill(-processGroup, 'SIGINT');
  } catch {
    return false;
  }
}

/**
 * Runs a command to its end. Its whole tree ends with it, and also if Tracefix is killed.
 * Rejects with the signal's reason on cancel.
 */
export async function runCommand(command: Command, options: RunOptions, signal: AbortSignal): Promise<RunResult> {
  const older = await runningProcessIds();
  signal.throwIfAborted();
  startWatchdog();
  const [file = '', ...args] = command.kind === 'argv' ? command.argv : [command.line];
  const marker = `TRACEFIX_RUN_${randomId().toUpperCase()}`;
  const startedAt = performance.now();
  let child: ChildProcess;
  try {
    // cross-spawn finds `.cmd` launchers, but on Windows takes a shell's status 1 for a missing program.
    child = (command.kind === 'shell' ? spawn : crossSpawn)(file, args, {
      cwd: options.cwd,
      env: { ...options.env, [marker]: '1' },
      shell: command.kind === 'shell' && (command.shell ?? true),
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
  } catch (cause) {
    throw notStarted(file, cause);
  }
  if (child.pid === undefined) throw notStarted(file, (await once(child, 'error'))[0]);

  const tree = { pid: child.pid, marker };
  const withdraw = cleanUpIfKilled({ tree });
  let ending: Promise<void> | undefined;
  const end = (): void => void (ending ??= endTree(tree, older));
  let killTimer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    if (options.inPlace && interrupt(tree.pid)) killTimer ??= setTimeout(end, tidyUpMs);
    else end();
  };
  let timedOut = false;
  const timeOut = (): void => {
    timedOut = child.exitCode === null && child.signalCode === null;
    if (timedOut) stop();
  };
  // After this thread has been busy, timers come before the news that the command ended in time.
  const timer = setTimeout(() => setImmediate(timeOut), Math.min(options.timeoutMs, 2 ** 31 - 1));
  signal.addEventListener('abort', stop);

  let output = '';
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      // Cutting only at twice the limit keeps the cost linear.
      if (output.length > 2 * limits.terminalBytes) output = output.slice(-limits.terminalBytes);
      options.onOutput?.(text, stream);
    });
  }
  const stdin = child.stdin?.on('error', () => undefined);
  if (stdin && options.input) options.input.pipe(stdin);
  else stdin?.end(options.stdin);
  const closed = new Promise((resolve) => child.on('close', resolve));
  try {
    options.onStart?.();
    // On Windows a missing program is reported only now, as an error in place of the exit.
    await once(child, 'exit').catch((cause) => Promise.reject(notStarted(file, cause)));
    const durationMs = performance.now() - startedAt;
    clearTimeout(timer);
    // Windows finds a tree through its living first process, and may have given the id to another by now.
    if (process.platform !== 'win32') end();
    await ending;
    const drain = setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy()), drainMs);
    await closed;
    clearTimeout(drain);
    signal.throwIfAborted();
    const { exitCode, signalCode } = child;
    return { exitCode, signal: signalCode, timedOut, output: output.slice(-limits.terminalBytes), durationMs };
  } finally {
    clearTimeout(timer);
    clearTimeout(killTimer);
    signal.removeEventListener('abort', stop);
    options.input?.unpipe(stdin);
    withdraw();
  }
}
