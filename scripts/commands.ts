import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import spawn from 'cross-spawn';
import { describeError, TracefixError } from '../src/system/errors';
import { pythonToolsBin } from './tools-folder';

export const repositoryRoot: string = path.resolve(__dirname, '..');

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The first of `names` that can be run. A name is looked up on PATH unless it is an absolute path. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', ''] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => path.resolve(folder, name + ending))))
    .find(isProgram);
}

/** Runs a program in the repository, with its output shown and the development tools on PATH. Rejects if it fails. */
export function run(program: string, args: readonly string[], env: NodeJS.ProcessEnv = {}): Promise<void> {
  const PATH = [path.join(repositoryRoot, 'node_modules', '.bin'), pythonToolsBin, process.env.PATH].join(
    path.delimiter,
  );
  const child = spawn(program, args, {
    cwd: repositoryRoot,
    env: { ...process.env, PATH, ...env },
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  const line = [path.basename(program), ...args].join(' ');
  return new Promise((resolve, reject) => {
    child.on('error', (cause) => {
      reject(new TracefixError('command-not-started', `Could not start "${line}".`, 'Is it installed?', { cause }));
    });
    child.on('exit', (code, signal) => {
      if (code === 0) resolve();
      else
        reject(new TracefixError('command-failed', `"${line}" ended with ${signal ?? code}.`, 'See its output above.'));
    });
  });
}

/** Runs every step, whether or not the ones before it passed, then lists them. Rejects if any failed. */
export async function runSteps(steps: Iterable<readonly [name: string, step: () => Promise<void>]>): Promise<void> {
  const summary: string[] = [];
  const failed: string[] = [];
  for (const [name, step] of steps) {
    console.log(`\n== ${name}`);
    const startedAt = performance.now();
    await step().catch((error: unknown) => {
      console.error(describeError(error));
      failed.push(name);
    });
    const seconds = Math.round((performance.now() - startedAt) / 1000);
    summary.push(`${failed.includes(name) ? 'FAILED' : 'passed'}  ${name} (${seconds} s)`);
  }
  console.log(`\n${summary.join('\n')}`);
  if (failed.length > 0) throw new Error(`Failed: ${failed.join(', ')}.`);
}

/** The entry of a script: a failure is one line and exit status 1. */
export function runScript(main: () => Promise<void>): void {
  main().catch((error: unknown) => {
    console.error(describeError(error));
    process.exitCode = 1;
  });
}
