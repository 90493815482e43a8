import { statSync } from 'node:fs';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { recipeEnvironment } from '../system/environment';
import { TracefixError } from '../system/errors';
import { nodeProbeOption, pythonProbes } from '../system/probe-loading';
import { runCommand, type RunOptions } from '../system/process';
import { cleanUpIfKilled } from '../system/process-watchdog';
import type { Recipe } from '../system/recipe';
import { withProbes } from './with-probes';
import type { WatchOptions } from './hangs/watch-options';

/** What a run needs in order to be watched. */
export interface Watch {
  /** Variables that wake the probes, once those are loaded. */
  readonly env: Readonly<Record<string, string>>;
  /** Where the probes write. */
  readonly folder: string;
  /** Ends the run as the time limit would. */
  readonly stop: AbortSignal;
  readonly onOutput: NonNullable<RunOptions['onOutput']>;
}

export interface Ending {
  readonly exitCode: number | null;
  readonly timedOut: boolean;
  readonly output: string;
}

/** Lends a private folder for the probes to write to, and the variables that tell them of it. */
export async function withProbeFolder<Result>(
  mode: 'hang' | 'cpu' | 'memory',
  root: string,
  work: (folder: string, env: Watch['env']) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(path.join(await realpath(tmpdir()), 'tracefix-watch-'));
  const withdraw = cleanUpIfKilled({ folder });
  try {
    return await work(folder, { TRACEFIX_WATCH: mode, TRACEFIX_WATCH_FOLDER: folder, TRACEFIX_WATCH_ROOT: root });
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    withdraw();
  }
}

/** Checks the recipe, and runs its build step. */
export async function prepareToWatch(recipe: Recipe, options: WatchOptions, signal: AbortSignal): Promise<void> {
  const { timeoutMs, onOutput } = options;
  if (!(timeoutMs > 0)) throw new TracefixError('usage', 'The time limit is not above 0.', 'Give a longer one.');
  if (!statSync(recipe.cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new TracefixError('no-folder', `${recipe.cwd} is not a folder.`, 'Name the folder that the command runs in.');
  }
  if (!recipe.prepare) return;
  const { command, cwd } = recipe.prepare;
  const env = recipeEnvironment(recipe);
  const { exitCode, output } = await runCommand(command, { cwd, env, timeoutMs, onOutput, inPlace: true }, signal);
  if (exitCode === 0) return;
  throw new TracefixError('build-failed', `The build step failed: ${output.slice(-500)}`, 'Fix the build first.');
}

/** Runs the recipe's command with the probes loaded into every Python and Node that it starts. */
export async function runWatched(
  recipe: Recipe,
  options: WatchOptions,
  watch: Watch,
  signal: AbortSignal,
): Promise<Ending> {
  const { timeoutMs, input } = options;
  const endsAt = Date.now() + timeoutMs;
  const onOutput: Watch['onOutput'] = (chunk, stream) => {
    // Node says this of the probe's own session, and waits for nothing.
    const text = chunk.replace(/^Waiting for the debugger to disconnect\.\.\.\r?\n/m, '');
    // What the program says of being stopped is no part of its run.
    if (!text || watch.stop.aborted || Date.now() >= endsAt) return;
    watch.onOutput(text, stream);
    options.onOutput?.(text, stream);
  };
  // Progress that sits in a buffer cannot be seen.
  const given = { ...recipeEnvironment(recipe), ...watch.env, PYTHONUNBUFFERED: '1' };
  const { command, env } = withProbes(recipe.command, given, { python: pythonProbes, node: nodeProbeOption });
  const run = {
    cwd: recipe.cwd,
    env,
    timeoutMs,
    stdin: recipe.stdin,
    input,
    inPlace: true,
    onOutput,
    ownFolders: [watch.folder],
  };
  try {
    return await (options.run ?? runCommand)(command, run, AbortSignal.any([signal, watch.stop]));
  } catch (error) {
    if (watch.stop.aborted && !signal.aborted) return { exitCode: null, timedOut: true, output: '' };
    throw error;
  }
}
