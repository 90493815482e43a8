import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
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
  /** Asked at the time limit. The user's own server has none. */
  readonly hasNoTimeLimit?: () => boolean;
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

/** What a process is connected to. `runCommand` uses pipes; the user's own run may use a terminal. */
export interface Wiring {
  readonly stdio: StdioOptions;
  /** The process stays in Tracefix's own process group, and so keeps its terminal. */
  readonly sharesTerminal?: boolean;
  /** Feeds and reads the process's streams, from the moment that it has started. */
  connect(child: ChildProcess): void;
  /** Does what Ctrl+C does, and says whether it could. The default signals the process's group. */
  interrupt?(child: ChildProcess): boolean;
}

/** Turns a process's bytes into text for a listener, and keeps the end of it. */
export class Output {
  private kept = '';
  private readonly decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };

  constructor(private readonly listener: RunOptions['onOutput']) {}

  add(bytes: Buffer, stream: 'stdout' | 'stderr'): void {
    const text = this.decoders[stream].write(bytes);
    this.kept += text;
    // Cutting only at twice the limit keeps the cost linear.
    if (this.kept.length > 2 * limits.terminalBytes) this.kept = this.text();
    if (text) this.listener?.(text, stream);
  }

  text(): string {
    return this.kept.slice(-limits.terminalBytes);
  }
}

/** How long to wait for output after the tree has ended, in case something that escaped it holds the pipes. */
const drainMs = 2000;
const tidyUpMs = 3000;

export function notStarted(file: string, cause: unknown): TracefixError {
  const nextStep = 'Check its name and its folder, and that it is installed and on PATH.';
  return new TracefixError('command-not-started', `Could not start "${file}".`, nextStep, { cause });
}

/** Does what Ctrl+C does. False where that cannot be done, as on Windows. */
export function interruptGroup(processGroup: number): boolean {
  try {
    return process.platform !== 'win32' && process.kill(-processGroup, 'SIGINT');
  } catch {
    return false;
  }
}

/** On Windows, Python writes UTF-8 to a console but the ANSI code page to a pipe, where "✅" makes it crash. */
function withUtf8Output(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (process.platform !== 'win32' || Object.keys(env).some((name) => /^PYTHONIOENCODING$/i.test(name))) return env;
  return { ...env, PYTHONIOENCODING: 'utf-8:surrogateescape' };
}

const programOf = (command: Command): string => (command.kind === 'argv' ? (command.argv[0] ?? '') : command.line);

function start(command: Command, cwd: string, env: NodeJS.ProcessEnv, wiring: Wiring): ChildProcess {
  const detached = process.platform !== 'win32' && !wiring.sharesTerminal;
  const options = { cwd, env: withUtf8Output(env), stdio: wiring.stdio, detached, windowsHide: true };
  try {
    // cross-spawn finds `.cmd` launchers, but on Windows takes a shell's status 1 for a missing program.
    return command.kind === 'shell'
      ? spawn(command.line, [], { ...options, shell: command.shell ?? true })
      : crossSpawn(programOf(command), command.argv.slice(1), { ...options, shell: false });
  } catch (cause) {
    throw notStarted(programOf(command), cause);
  }
}

/** Connects whichever of a process's streams are pipes. Its input is closed unless the options give some. */
export function connectPipes(
  child: ChildProcess,
  { input, stdin }: Pick<RunOptions, 'input' | 'stdin'>,
  onBytes: Output['add'],
): void {
  child.stdout?.on('data', (bytes: Buffer) => onBytes(bytes, 'stdout'));
  child.stderr?.on('data', (bytes: Buffer) => onBytes(bytes, 'stderr'));
  const pipe = child.stdin?.on('error', () => undefined);
  // The input is let go of when the pipe closes, as it does when the process ends.
  if (pipe && input) input.pipe(pipe);
  else pipe?.end(stdin);
}

/**
 * Runs a command to its end. Its whole tree ends with it, and also if Tracefix is killed.
 * Rejects with the signal's reason on cancel.
 */
export async function runCommand(command: Command, options: RunOptions, signal: AbortSignal): Promise<RunResult> {
  const output = new Output(options.onOutput);
  const connect = (child: ChildProcess): void => connectPipes(child, options, output.add.bind(output));
  const ending = await runWired(command, options, { stdio: 'pipe', connect }, signal);
  return { ...ending, output: output.text() };
}

/** `runCommand`, for a caller that connects the streams itself. */
export async function runWired(
  command: Command,
  options: Omit<RunOptions, 'stdin' | 'input' | 'onOutput'>,
  wiring: Wiring,
  signal: AbortSignal,
): Promise<Omit<RunResult, 'output'>> {
  // Starting a process holds the thread for milliseconds, so the two starts get a turn each.
  startWatchdog();
  const older = await runningProcessIds();
  signal.throwIfAborted();
  const marker = `TRACEFIX_RUN_${randomId().toUpperCase()}`;
  const startedAt = performance.now();
  const child = start(command, options.cwd, { ...options.env, [marker]: '1' }, wiring);
  if (child.pid === undefined) throw notStarted(programOf(command), (await once(child, 'error'))[0]);

  const tree = { pid: child.pid, marker };
  const withdraw = cleanUpIfKilled({ tree });
  let ending: Promise<void> | undefined;
  const end = (): void => void (ending ??= endTree(tree, older));
  let killTimer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    if (options.inPlace && (wiring.interrupt?.(child) ?? interruptGroup(tree.pid)))
      killTimer ??= setTimeout(end, tidyUpMs);
    else end();
  };
  let timedOut = false;
  const timeOut = (): void => {
    timedOut = child.exitCode === null && child.signalCode === null && !options.hasNoTimeLimit?.();
    if (timedOut) stop();
  };
  // After this thread has been busy, timers come before the news that the command ended in time.
  const timer = setTimeout(() => setImmediate(timeOut), Math.min(options.timeoutMs, 2 ** 31 - 1));
  signal.addEventListener('abort', stop);

  const closed = new Promise((resolve) => child.on('close', resolve));
  try {
    wiring.connect(child);
    options.onStart?.();
    // On Windows a missing program is reported only now, as an error in place of the exit.
    await once(child, 'exit').catch((cause) => Promise.reject(notStarted(programOf(command), cause)));
    const durationMs = performance.now() - startedAt;
    clearTimeout(timer);
    // Windows finds a tree through its living first process, and may have given the id to another by now.
    if (process.platform !== 'win32') end();
    await ending;
    const drain = setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy()), drainMs);
    await closed;
    clearTimeout(drain);
    signal.throwIfAborted();
    return { exitCode: child.exitCode, signal: child.signalCode, timedOut, durationMs };
  } finally {
    clearTimeout(timer);
    clearTimeout(killTimer);
    signal.removeEventListener('abort', stop);
    withdraw();
  }
}
