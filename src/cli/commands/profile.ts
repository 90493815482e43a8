import { failureFromProfile, profileProgram } from '../../debugger/profiles';
import { emptyResult } from '../../engine/api';
import type { JobOptions } from '../job';
import { exitStatus } from '../options';
import { renderProfile } from '../render-runtime';
import { finishRepair, repair } from '../repair';
import { colorsFor, printJson } from '../terminal';
import { watchInPlace } from '../watch-job';

export interface ProfileCommandOptions extends JobOptions {
  readonly memory?: boolean;
  readonly output?: string;
  readonly fix?: boolean;
}

export async function profile(
  argv: readonly string[],
  options: ProfileCommandOptions,
  signal: AbortSignal,
): Promise<number> {
  const kind = options.memory ? 'memory' : 'cpu';
  const { found, job } = await watchInPlace(argv, options, signal, (given, watch) =>
    profileProgram(given, { ...watch, kind, saveTo: options.output }, signal),
  );
  if (!options.json) process.stdout.write(renderProfile(found, colorsFor(process.stdout)));
  if (!options.fix && !options.apply) {
    if (options.json) printJson({ ...found, unit: kind === 'cpu' ? 'milliseconds' : 'bytes' });
    return exitStatus.done;
  }
  if (found.rows.length === 0) return finishRepair(job, emptyResult('no-failure', found.summary));
  const request = { ...job.setup, failure: failureFromProfile(found), profile: found };
  return repair(job, request);
}
