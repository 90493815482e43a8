// Node cannot make a pseudo-terminal without a native module, but the system's `script` can.
import { spawnSync } from 'node:child_process';
import type { Writable } from 'node:stream';
import { TracefixError } from '../../system/errors';
import { interruptGroup, runWired, type RunOptions, type RunResult, type Wiring } from '../../system/process';
import { quoteForPosix } from '../../system/recipe';

export interface PseudoTerminal {
  /** Its path, such as /dev/pts/3. */
  readonly device: string;
  readonly keyboard: Writable;
}

export interface TerminalOptions extends Pick<RunOptions, 'cwd' | 'env' | 'timeoutMs' | 'hasNoTimeLimit' | 'inPlace'> {
  /** The real terminal, whose size it follows. */
  readonly screen: NodeJS.WriteStream;
  /** Arguments for `stty`. */
  readonly modes: readonly string[];
  /** Called as the program starts. */
  readonly onOpen: (terminal: PseudoTerminal) => void;
  readonly onBytes: (bytes: Buffer) => void;
}

const isLinux = process.platform === 'linux';
const quoted = (words: readonly string[]): string => words.map(quoteForPosix).join(' ');
const sizeOf = ({ rows, columns }: NodeJS.WriteStream): string[] => ['rows', `${rows || 0}`, 'cols', `${columns || 0}`];

/** The shell line that sets the terminal up, names it in a first line of output, and becomes the program. */
function startUpLine(argv: readonly string[], { env, modes, screen }: TerminalOptions): string {
  return [
    env.SHELL === undefined ? 'unset SHELL' : `SHELL=${quoteForPosix(env.SHELL)}`,
    `set -- ${quoted(argv)}`,
    'test -f "$(command -v "$1")"',
    'test -x "$(command -v "$1")"',
    `stty ${quoted([...modes, ...sizeOf(screen)])}`,
    'echo "tracefix-terminal $$ $(tty)"',
    'exec "$@"',
  ].join(' && ');
}

function scriptCommand(shell: string, line: string): string[] {
  if (isLinux) return ['script', '-qec', line, '/dev/null'];
  // BSD's takes a pipe as its input, but not the socket that Node makes for one.
  return ['/bin/bash', '-c', 'exec script -q /dev/null "$@" < <(cat)', 'bash', shell, '-c', line];
}

/**
 * Runs a program with a new terminal as its own. A signal that ends it shows as a status of 128 plus its number.
 * Undefined when the program was not started, because it, `script` or a free terminal is missing.
 */
export async function runInPseudoTerminal(
  argv: readonly string[],
  options: TerminalOptions,
  signal: AbortSignal,
): Promise<Omit<RunResult, 'output'> | undefined> {
  const { env, screen } = options;
  let opened: { pid: number; device: string } | undefined;
  let head = Buffer.alloc(0);
  const read = (bytes: Buffer, keyboard: Writable): void => {
    if (opened) return options.onBytes(bytes);
    head = Buffer.concat([head, bytes]);
    const [lines, pid, device] = /^[^]*?tracefix-terminal (\d+) (\S+)\r?\n/.exec(head.toString('latin1')) ?? [];
    if (!lines || !device) return;
    opened = { pid: Number(pid), device };
    options.onOpen({ device, keyboard });
    options.onBytes(head.subarray(lines.length));
  };
  const wiring: Wiring = {
    stdio: ['pipe', 'pipe', 'ignore'],
    connect({ stdin, stdout }) {
      stdin?.on('error', () => undefined);
      if (stdin) stdout?.on('data', (bytes: Buffer) => read(bytes, stdin));
    },
    interrupt: () => opened !== undefined && interruptGroup(opened.pid),
  };
  const resize = (): void => {
    if (opened) spawnSync('stty', [isLinux ? '-F' : '-f', opened.device, ...sizeOf(screen)], { timeout: 2000 });
  };
  // dash drops a variable with a name such as `log.level`.
  const shell = Object.keys(env).some((name) => /\W/.test(name)) ? '/bin/bash' : '/bin/sh';
  const command = { kind: 'argv', argv: scriptCommand(shell, startUpLine(argv, options)) } as const;
  screen.on('resize', resize);
  try {
    const ending = await runWired(command, { ...options, env: { ...env, SHELL: shell } }, wiring, signal);
    return opened && ending;
  } catch (error) {
    if (error instanceof TracefixError && error.code === 'command-not-started') return undefined;
    throw error;
  } finally {
    screen.off('resize', resize);
  }
}
