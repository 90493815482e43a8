import type { WatchOptions } from '../debugger/hangs';
import type { Recipe } from '../system/recipe';
import type { Job } from './job';
import { printProgress } from './progress';
import { recordStandardInput } from './recorded-input';

/** Makes the one run of `hang` or `profile`, in the user's own folder, and gives the recipe for runs on a copy. */
export async function watchInPlace<Found>(
  { cwd, setup, options, signal }: Job,
  argv: readonly string[],
  watch: (recipe: Recipe, options: WatchOptions, signal: AbortSignal) => Promise<Found>,
): Promise<{ found: Found; recipe: Recipe }> {
  const recipe: Recipe = { command: { kind: 'argv', argv }, cwd, env: {} };
  const input = recordStandardInput();
  try {
    const watchOptions: WatchOptions = {
      root: setup.project.root,
      timeoutMs: options.timeout * 1000,
      input: input.stream,
      onOutput: (text, stream) => process[options.json ? 'stderr' : stream].write(text),
      onProgress: (message) => printProgress({ kind: 'progress', message }),
    };
    return { found: await watch(recipe, watchOptions, signal), recipe: { ...recipe, stdin: input.text() } };
  } finally {
    input.stop();
  }
}
