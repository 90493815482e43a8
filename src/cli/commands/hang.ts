import { findHang } from '../../debugger/hangs';
import type { JobOptions } from '../job';
import { exitStatus } from '../options';
import { renderHang } from '../render-runtime';
import { repair } from '../repair';
import { colorsFor, printJson } from '../terminal';
import { watchInPlace } from '../watch-job';

export interface HangCommandOptions extends JobOptions {
  readonly fix?: boolean;
}

export async function hang(argv: readonly string[], options: HangCommandOptions, signal: AbortSignal): Promise<number> {
  const { found: report, job } = await watchInPlace(argv, options, signal, findHang);
  const { hung, kind, summary, location, threads, handles, failure } = report;
  if (!options.json) process.stdout.write(renderHang(report, job.setup.project.root, colorsFor(process.stdout)));
  if ((options.fix || options.apply) && failure) return repair(job, { ...job.setup, failure });
  if (options.json) printJson({ hung, kind, summary, location, threads, handles });
  return hung ? exitStatus.failureRemains : exitStatus.done;
}
