import path from 'node:path';
import { keepInLine, keepInShellCommand } from '../probes/node/shell-lines.cjs';
import { prependSearchPath } from '../system/environment';
import type { Command } from '../system/recipe';

/** What loads a run's probes. */
export interface Probes {
  /** A folder for PYTHONPATH. */
  readonly python?: string;
  /** Options for NODE_OPTIONS. */
  readonly node?: string;
}

/** Puts the probes in front of the two variables: in the environment, and wherever the command itself assigns one. */
export function withProbes(
  command: Command,
  given: NodeJS.ProcessEnv,
  { python = '', node = '' }: Probes,
): { command: Command; env: NodeJS.ProcessEnv } {
  const env: NodeJS.ProcessEnv = {
    ...given,
    TRACEFIX_BEFORE_PYTHONPATH: python && python + path.delimiter,
    TRACEFIX_BEFORE_NODE_OPTIONS: node && `${node} `,
  };
  if (python && !env.PYTHONPATH?.startsWith(python)) prependSearchPath(env, 'PYTHONPATH', python);
  if (node && !env.NODE_OPTIONS?.includes(node)) env.NODE_OPTIONS = `${node} ${env.NODE_OPTIONS ?? ''}`.trim();
  return { command: keepInCommand(command, env), env };
}

function keepInCommand(command: Command, env: NodeJS.ProcessEnv): Command {
  if (command.kind === 'argv' && path.basename(command.argv[0] ?? '') === 'env') {
    const keep = (start: string, name: string): string => start + (env[`TRACEFIX_BEFORE_${name}`] ?? '');
    return { kind: 'argv', argv: command.argv.map((word) => word.replace(/^(PYTHONPATH|NODE_OPTIONS)=/, keep)) };
  }
  if (process.platform === 'win32') return command;
  return command.kind === 'shell'
    ? { ...command, line: keepInLine(command.line) }
    : { kind: 'argv', argv: keepInShellCommand(command.argv) };
}
