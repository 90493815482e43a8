import { recipeEnvironment } from '../../system/environment';
import type { Recipe } from '../../system/recipe';
import type { HangReport } from './hang-report';
import { watchForHang, type HangWatch } from './watch-for-hang';
import { prepareToWatch, runWatched, type WatchOptions } from '../watched-run';

export type { HangReport, ReportedStack } from './hang-report';
export { watchForHang } from './watch-for-hang';
export type { WatchOptions } from '../watched-run';

type HangOptions = WatchOptions & Pick<HangWatch, 'sampleIntervalMs' | 'patienceMs'>;

/** Runs the recipe until it ends, is seen to be stuck, or meets the time limit. */
export async function findHang(recipe: Recipe, options: HangOptions, signal: AbortSignal): Promise<HangReport> {
  await prepareToWatch(recipe, options, signal);
  const watch = { ...options, env: recipeEnvironment(recipe) };
  return (await watchForHang(watch, (hooks) => runWatched(recipe, options, hooks, signal))).report;
}
