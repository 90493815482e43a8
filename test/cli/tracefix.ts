import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';

export const cliPath = path.resolve(__dirname, '../../dist/cli.js');

interface Options {
  env?: NodeJS.ProcessEnv;
  input?: string | Buffer;
}

/** Starts the built command line, with no terminal. */
export function startTracefix(cwd: string, args: string[], { env, input }: Options = {}) {
  const child = spawn(process.execPath, [cliPath, ...args], {
    cwd,
    env: { ...process.env, FORCE_COLOR: undefined, ...env },
  });
  child.stdin.on('error', () => undefined).end(input);
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]).then(
    ([stdout, stderr, [status]]) => ({
      stdout,
      stderr,
      status,
      get json() {
        return JSON.parse(stdout);
      },
    }),
  );
  return { child, ended };
}

export function tracefix(cwd: string, args: string[], options?: Options) {
  return startTracefix(cwd, args, options).ended;
}
