import { TracefixError } from '../system/errors';
import type { DebugRequest, DebugSession } from './port';

export type * from './port';

/**
 * Starts a recipe's program under a debugger, paused before any of the user's code has run. The signal ends the
 * session, then or later. The caller must `stop` it.
 */
export function startDebugger(_request: DebugRequest, _signal: AbortSignal): Promise<DebugSession> {
  return Promise.reject(new TracefixError('not-debuggable', 'No debugger is available.', 'Run the command instead.'));
}
