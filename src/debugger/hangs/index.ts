import { TracefixError } from '../../system/errors';
import type { Recipe } from '../../system/recipe';
import type { HangReport } from './hang-report';
import type { WatchOptions } from './watch-options';

export type { HangReport, SampledStack } from './hang-report';
export type { WatchOptions } from './watch-options';

/** Runs the recipe until it ends, is seen to be stuck, or meets the time limit. */
export function findHang(_recipe: Recipe, _options: WatchOptions, _signal: AbortSignal): Promise<HangReport> {
  return Promise.reject(new TracefixError('not-built', 'Hangs cannot be sampled yet.', 'Use a later build.'));
}
