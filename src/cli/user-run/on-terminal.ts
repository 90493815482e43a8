import { spawnSync } from 'node:child_process';
import { closeSync, constants, openSync, readFileSync } from 'node:fs';
import type { Output, RunOptions, RunResult } from '../../system/process';
import { runInPseudoTerminal, type PseudoTerminal } from './pseudo-terminal';
import type { TypedInput } from './typed-input';

const interruptedStatus = 130;

/** Runs `stty` on the real terminal. Undefined when that fails. */
function stty(...settings: string[]): string | undefined {
  const { status, stdout } = spawnSync('stty', settings, { stdio: ['inherit', 'pipe', 'ignore'], timeout: 2000 });
  return status === 0 ? stdout.toString().trim() : undefined;
}

/** A background job that took the keyboard would be stopped by the system. */
function isInForeground(): boolean {
  if (process.platform === 'linux') {
    const status = readFileSync('/proc/self/stat', 'utf8');
    const [, , group, , , foreground] = status.slice(status.lastIndexOf(')') + 2).split(' ');
    return foreground === group || foreground === '-1';
  }
  return String(spawnSync('ps', ['-o', 'stat=', '-p', String(process.pid)], { timeout: 2000 }).stdout).includes('+');
}

/**
 * Gives the program a terminal like the real one, and passes every key to it, Ctrl+C too.
 * Undefined when that cannot be done, and the program was not started.
 */
export async function runWithKeyboard(
  argv: readonly string[],
  options: RunOptions,
  { screen, typed, onBytes }: { screen: NodeJS.WriteStream; typed: TypedInput; onBytes: Output['add'] },
  signal: AbortSignal,
): Promise<Omit<RunResult, 'output'> | undefined> {
  const modes = isInForeground() ? stty('-g') : undefined;
  if (!modes) return undefined;
  let release = (): void => undefined;
  const onOpen = ({ keyboard }: PseudoTerminal): void => {
    const pass = (keys: Buffer): void => {
      typed.hasCtrlC ||= keys.includes(3);
      typed.addKeys(keys);
      keyboard.write(keys);
    };
    // A terminal that has been closed gives errors, and its SIGHUP cancels the run.
    process.stdin.on('error', () => undefined).setRawMode(true);
    // The program's terminal has already turned LF into CRLF, where the program wants that.
    stty('-opost');
    process.stdin.on('data', pass).resume();
    release = () => void process.stdin.off('data', pass).pause().setRawMode(false);
    options.onStart?.();
  };
  const { cwd, env, timeoutMs, hasNoTimeLimit, inPlace } = options;
  const show = (bytes: Buffer): void => onBytes(bytes, 'stdout');
  const terminal = { cwd, env, timeoutMs, hasNoTimeLimit, inPlace, screen, modes: [modes], onOpen, onBytes: show };
  const ending = await runInPseudoTerminal(argv, terminal, signal).finally(() => release());
  if (typed.hasCtrlC && ending?.exitCode === interruptedStatus) {
    // As in a shell script, a Ctrl+C that ends the program ends its caller too.
    process.emit('SIGINT', 'SIGINT');
    signal.throwIfAborted();
  }
  return ending;
}

/** Lends `work` a terminal to write to, as a file descriptor, or undefined where none can be made. */
export async function withOutputTerminal<Result>(
  screen: NodeJS.WriteStream,
  onBytes: (bytes: Buffer) => void,
  work: (descriptor: number | undefined) => Promise<Result>,
): Promise<Result> {
  let onOpen: (terminal: PseudoTerminal | undefined) => void = () => undefined;
  const opening = new Promise<PseudoTerminal | undefined>((resolve) => (onOpen = resolve));
  const modes = ['-opost', '-echo'];
  const options = { cwd: '/', env: process.env, timeoutMs: Infinity, screen, modes, onOpen, onBytes };
  // It is open until a line is typed at it, and by then all that was written to it has been read.
  const closed = runInPseudoTerminal(['/bin/sh', '-c', 'read line'], options, new AbortController().signal);
  const terminal = await Promise.race([opening, closed.then(() => undefined)]);
  let descriptor: number | undefined;
  try {
    descriptor = terminal && openSync(terminal.device, constants.O_RDWR | constants.O_NOCTTY);
    return await work(descriptor);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
    terminal?.keyboard.write('\n');
    await closed;
  }
}
