import { appendFileSync } from 'node:fs';
import { findRefusals } from '../../probes/node/guards/programs.cjs';
import { describeAccess } from '../../system/access';
import type { LaunchOptions } from '../../system/launcher';
import type { RunResult } from '../../system/process';
import type { Command } from '../../system/recipe';
import { refusalLog } from './refusals';
import type { Permit } from './sandbox';

/** Without a sandbox, a command that no guard can hold is not started. This gives its ending then. */
export function refuseUnheld(command: Command, options: LaunchOptions, permit: Permit): RunResult | undefined {
  const refusals = findRefusals(command.kind === 'argv' ? [...command.argv] : command, options.cwd, options.env);
  if (refusals.length === 0) return undefined;
  appendFileSync(refusalLog(permit.folder), refusals.map((each) => `${JSON.stringify(each)}\n`).join(''));
  const output = `Tracefix did not start this command, because it ${refusals.map(describeAccess).join(' and ')}.\n`;
  options.onOutput?.(output, 'stderr');
  return { exitCode: 126, signal: null, timedOut: false, output, durationMs: 0 };
}
