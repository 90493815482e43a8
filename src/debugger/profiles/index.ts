import { TracefixError } from '../../system/errors';
import type { Profile } from '../../system/profile';
import type { Recipe } from '../../system/recipe';
import type { WatchOptions } from '../hangs/watch-options';

export { failureFromProfile } from './profile-failure';

export interface ProfileOptions extends WatchOptions {
  readonly kind: Profile['kind'];
  /** Where the standard profile file goes: a file or a folder. The default is Tracefix's state folder; null saves none. */
  readonly saveTo?: string | null;
}

/** Runs the recipe to its end, or to the time limit, and measures it. */
export function profileProgram(_recipe: Recipe, _options: ProfileOptions, _signal: AbortSignal): Promise<Profile> {
  return Promise.reject(new TracefixError('not-built', 'Programs cannot be profiled yet.', 'Use a later build.'));
}
