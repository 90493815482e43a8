import type { RequestReplay } from './http-request';

/** A program with its arguments, or a line for a shell (the platform's own when `shell` is absent). */
export type Command =
  | { readonly kind: 'argv'; readonly argv: readonly string[] }
  | { readonly kind: 'shell'; readonly line: string; readonly shell?: string };

/** How to run a failure again. Without one, no patch can be verified. */
export interface Recipe {
  readonly command: Command;
  /** Absolute. */
  readonly cwd: string;
  /** Laid over Tracefix's own environment; `null` removes a variable. */
  readonly env: Readonly<Record<string, string | null>>;
  /** The absolute path of the user's Python or Node. Its folder goes first on PATH. */
  readonly interpreter?: string;
  /** Standard input is closed when this is absent. */
  readonly stdin?: string;
  /** Someone typed `stdin`, so each of its lines is masked like a password. */
  readonly isStdinTyped?: boolean;
  /** Set when the command starts a server, and the failure is in its answer to a request. */
  readonly replay?: RequestReplay;
  /** A build step that runs before every run of the command. */
  readonly prepare?: { readonly command: Command; readonly cwd: string };
}

/** The words that start a command on a POSIX system. */
export function argvOf(command: Command): readonly string[] {
  return command.kind === 'argv' ? command.argv : [command.shell ?? '/bin/sh', '-c', command.line];
}

export function quoteForPosix(word: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function quoteForWindows(word: string): string {
  return /^[\p{L}\p{N}_@+=:,./\\-]+$/u.test(word) ? word : `"${word.replaceAll('"', '""')}"`;
}

/** The command as a user would type it into the platform's own shell. */
export function describeCommand(command: Command): string {
  if (command.kind === 'shell') return command.line;
  return command.argv.map(process.platform === 'win32' ? quoteForWindows : quoteForPosix).join(' ');
}
