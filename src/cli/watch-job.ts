import type { WatchOptions } from '../debugger/hangs';
import type { Recipe } from '../system/recipe';
import { startJob, type CommandJob, type JobOptions } from './job';
import { tell } from './progress';
import { UserRun } from './user-run';

/** Makes the one run of `hang` or `profile`, in the user's own folder, and gives the job for what follows. */
export async function watchInPlace<Found>(
  argv: readonly string[],
  options: JobOptions,
  signal: AbortSignal,
  watch: (recipe: Recipe, options: WatchOptions, signal: AbortSignal) => Promise<Found>,
): Promise<{ found: Found; job: CommandJob }> {
  const job = await startJob(argv, process.cwd(), options, signal);
  const userRun = new UserRun(job);
  const watchOptions: WatchOptions = {
    root: job.setup.project.root,
    timeoutMs: options.timeout * 1000,
    run: userRun.run.bind(userRun),
    onOutput: (text, stream) => userRun.destination(stream).write(text),
    onProgress: tell,
  };
  const found = await watch({ command: { kind: 'argv', argv }, cwd: job.cwd, env: {} }, watchOptions, signal);
  return { found, job: userRun.nextJob() };
}
