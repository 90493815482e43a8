import { statSync } from 'node:fs';
import { recipeEnvironment } from '../system/environment';
import { TracefixError } from '../system/errors';
import type { Launcher } from '../system/launcher';
import { makePrivateFolder } from '../system/private-folder';
import { nodeProbeOption, pythonProbes } from '../system/probe-loading';
import { runCommand, type RunOptions, type RunResult } from '../system/process';
import type { Recipe } from '../system/recipe';
import { lastLines } from '../system/text';
import { withProbes } from './with-probes';

/** What `findHang` and `profileProgram` share. Both run the recipe where it says, and change none of its files. */
export interface WatchOptions extends Pick<RunOptions, 'timeoutMs' | 'input' | 'onOutput'> {
  /** The project's folder: absolute, with links resolved. Code outside it is not the user's own. */
  readonly root: string;
  /** Starts the program in place of the plain launcher: contained on the copy, or with a terminal for the user. */
  readonly run?: Launcher['launch'];
  readonly onProgress?: (message: string) => void;
}

/** What a run needs in order to be watched. */
export interface RunHooks {
  /** Variables that wake the probes, once those are loaded. */
  readonly env: Readonly<Record<string, string>>;
  /** Where the probes write. */
  readonly folder: string;
  /** Ends the run as the time limit would. */
  readonly stop: AbortSignal;
  readonly onOutput?: RunOptions['onOutput'];
}

export type ProcessEnding = Pick<RunResult, 'exitCode' | 'timedOut' | 'output'>;

/** Lends a private folder for the probes to write to, and the variables that tell them of it. */
export function withProbeFolder<Result>(
  mode: 'hang' | 'cpu' | 'memory',
  root: string,
  work: (folder: string, env: RunHooks['env']) => Promise<Result>,
): Promise<Result> {
  const folder = makePrivateFolder('watch');
  const env = { TRACEFIX_WATCH: mode, TRACEFIX_WATCH_FOLDER: folder.path, TRACEFIX_WATCH_ROOT: root };
  return work(folder.path, env).finally(() => folder.remove());
}

/** Stops the run that `start` makes once `supervise` has an answer. There is none if the run ends first. */
export async function superviseRun<Run, Answer>(
  start: (stop: AbortSignal) => Promise<Run>,
  supervise: (ended: AbortSignal) => Promise<Answer>,
): Promise<[Run, Answer | undefined]> {
  const [stop, ended] = [new AbortController(), new AbortController()];
  const answer = supervise(ended.signal)
    .finally(() => stop.abort())
    .catch((error: unknown) => {
      if (ended.signal.aborted) return undefined;
      throw error;
    });
  const run = start(stop.signal).finally(() => ended.abort());
  // The program must be gone before an error has its folder removed.
  await Promise.allSettled([run, answer]);
  return Promise.all([run, answer]);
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
  throw new TracefixError('build-failed', `The build step failed: ${lastLines(output, 500)}`, 'Fix the build first.');
}

/** Runs the recipe's command with the probes loaded into every Python and Node that it starts. */
export async function runWatched(
  recipe: Recipe,
  options: WatchOptions,
  hooks: RunHooks,
  signal: AbortSignal,
): Promise<ProcessEnding> {
  const { cwd, stdin } = recipe;
  const { timeoutMs, input } = options;
  const endsAt = Date.now() + timeoutMs;
  const onOutput: RunHooks['onOutput'] = (chunk, stream) => {
    // Node says this of the probe's own session, and waits for nothing.
    const text = chunk.replace(/^Waiting for the debugger to disconnect\.\.\.\r?\n/m, '');
    // What the program says of being stopped is no part of its run.
    if (!text || hooks.stop.aborted || Date.now() >= endsAt) return;
    hooks.onOutput?.(text, stream);
    options.onOutput?.(text, stream);
  };
  // Progress that sits in a buffer cannot be seen.
  const given = { ...recipeEnvironment(recipe), ...hooks.env, PYTHONUNBUFFERED: '1' };
  const { command, env } = withProbes(recipe.command, given, { python: pythonProbes, node: nodeProbeOption });
  const run = { cwd, env, timeoutMs, stdin, input, inPlace: true, onOutput, ownFolders: [hooks.folder] };
  try {
    return await (options.run ?? runCommand)(command, run, AbortSignal.any([signal, hooks.stop]));
  } catch (error) {
    if (hooks.stop.aborted && !signal.aborted) return { exitCode: null, timedOut: true, output: '' };
    throw error;
  }
}
