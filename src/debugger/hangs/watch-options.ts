import type { Launcher } from '../../system/launcher';
import type { RunOptions } from '../../system/process';

/** What `findHang` and `profileProgram` share. Both run the recipe where it says, and change none of its files. */
export interface WatchOptions extends Pick<RunOptions, 'timeoutMs' | 'input' | 'onOutput'> {
  /** The project's folder: absolute, with links resolved. Code outside it is not the user's own. */
  readonly root: string;
  /** Starts the program in place of the plain launcher: contained on the copy, or with a terminal for the user. */
  readonly run?: Launcher['launch'];
  readonly onProgress?: (message: string) => void;
}
