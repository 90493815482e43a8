import { CommanderError } from 'commander';
import { problemOf } from '../engine/api';
import { emptyJson } from '../engine/api/report';
import { TracefixError, asTracefixError, describeError } from '../system/errors';
import { printJson, printNotice } from './terminal';

/** What `--json` holds beside the problem, for the commands that give no result. */
const emptyAnswers: Readonly<Record<string, object>> = {
  parse: { failures: [] },
  hang: { hung: false, location: null, threads: [] },
  profile: { rows: [] },
  doctor: { ok: false, findings: [] },
  history: {},
};

/** Says why a command could not run, as JSON too if that was asked for. */
export function reportError(args: readonly string[], error: unknown): void {
  // Commander has printed its own errors.
  const isUsage = error instanceof CommanderError;
  const known = isUsage
    ? new TracefixError('usage', error.message, 'Run "tracefix --help" for usage.')
    : asTracefixError(error);
  if (!isUsage) printNotice(describeError(known));

  const ownArgs = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (!ownArgs.includes('--json')) return;
  const problem = problemOf(known);
  const outcome = args[0] === 'verify' ? 'unverified' : 'no-fix';
  printJson({ ...(emptyAnswers[args[0] ?? ''] ?? emptyJson(outcome, describeError(known))), problem });
}
