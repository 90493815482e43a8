import path from 'node:path';
import spawn from 'cross-spawn';
import { TracefixError } from './errors';
import { limits } from './limits';
import type { Command, Recipe } from './recipe';

export interface RunOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly timeoutMs: number;
  readonly stdin?: string;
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

/** The environment that a recipe's command gets. */
export function recipeEnvironment(recipe: Recipe): NodeJS.ProcessEnv {
  const env = { ...process.env };
  // The editor sets this for itself; it would turn the user's Electron program into plain Node.
  delete env.ELECTRON_RUN_AS_NODE;
  for (const [name, value] of Object.entries(recipe.env)) {
    if (value === null) delete env[name];
    else env[name] = value;
  }
  if (recipe.interpreter) {
    const name = Object.keys(env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
    env[name] = [path.dirname(recipe.interpreter), env[name]].filter(Boolean).join(path.delimiter);
  }
  return env;
}

/** Runs a command to its end. Its whole tree ends with it. Rejects with the signal's reason on cancel. */
export function runCommand(command: Command, options: RunOptions, signal: AbortSignal): Promise<RunResult> {
  signal.throwIfAborted();
  const [file = '', ...args] = command.kind === 'argv' ? command.argv : [command.line];
  const shell = command.kind === 'shell' && (command.shell ?? true);
  const startedAt = performance.now();
  const child = spawn(file, args, {
    cwd: options.cwd,
    env: options.env,
    shell,
    detached: process.platform !== 'win32',
  });
  let output = '';
  let timedOut = false;
  const endTree = (): void => {
    if (child.pid === undefined) return;
    try {
      if (process.platform === 'win32') spawn.sync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
      else process.kill(-child.pid, 'SIGKILL');
    } catch {
      // The tree has already ended.
    }
  };
  const timer = setTimeout(() => {
    timedOut = true;
    endTree();
  }, options.timeoutMs);
  signal.addEventListener('abort', endTree);
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-limits.terminalBytes);
      options.onOutput?.(text, stream);
    });
  }
  child.stdin?.on('error', () => undefined).end(options.stdin);
  return new Promise<RunResult>((resolve, reject) => {
    child.on('exit', endTree);
    child.on('error', (cause) => {
      const nextStep = 'Check its name, and that it is installed and on PATH.';
      reject(new TracefixError('command-not-started', `Could not start "${file}".`, nextStep, { cause }));
    });
    child.on('close', (exitCode, endedBy) => {
      if (signal.aborted) reject(signal.reason as Error);
      else resolve({ exitCode, signal: endedBy, timedOut, output, durationMs: performance.now() - startedAt });
    });
  }).finally(() => {
    clearTimeout(timer);
    signal.removeEventListener('abort', endTree);
  });
}
