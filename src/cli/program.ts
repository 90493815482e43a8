import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { emptyResult } from '../engine/events';
import { resultJson } from '../engine/public-json';
import { problemOf } from '../engine/summary';
import { TracefixError, describeError } from '../system/errors';
import { defineCommands } from './definitions';
import { printJson } from './json';
import { exitStatus } from './options';
import { plain } from './terminal';

const examples = `
Examples:
  tracefix run -- python app.py                  fix a crash, with no model
  tracefix run --apply --provider ollama -- npm test
  tracefix fix --error-file crash.log --provider ollama --regression-test
  tracefix verify --patch fix.diff -- pytest
  tracefix hang -- node worker.js

Run "tracefix COMMAND --help" for a command's options.`;

/** What `--json` holds beside the problem, for the commands that give no result. */
const emptyAnswers: Readonly<Record<string, object>> = {
  parse: { failures: [] },
  hang: { hung: false, location: null, threads: [] },
  profile: { rows: [] },
  doctor: { ok: false, findings: [] },
  history: {},
};

/** Runs one command line and gives its exit status. */
export async function runCli(args: readonly string[], signal: AbortSignal): Promise<number> {
  let status: number = exitStatus.done;
  const program = new Command('tracefix')
    .description('Finds the cause of a failure, tries a fix on a copy of your project, and shows the result.')
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError('Run "tracefix --help" for usage.')
    .addHelpText('after', examples)
    .exitOverride();
  defineCommands(program, signal, (given) => (status = given));

  try {
    await program.parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return exitStatus.done;
    reportError(args, signal.aborted ? new TracefixError('cancelled', 'Cancelled.', 'No patch was applied.') : error);
    return signal.aborted ? exitStatus.cancelled : exitStatus.refused;
  }
}

function reportError(args: readonly string[], error: unknown): void {
  const known =
    error instanceof TracefixError
      ? error
      : error instanceof CommanderError
        ? new TracefixError('usage', error.message, 'Run "tracefix --help" for usage.')
        : new TracefixError(
            'internal',
            `Tracefix failed: ${describeError(error)}`,
            'Try again; if it persists, report it.',
          );
  if (!(error instanceof CommanderError)) process.stderr.write(`tracefix: ${plain(describeError(known))}\n`);

  const ownArgs = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (!ownArgs.includes('--json')) return;
  const problem = problemOf(known);
  const outcome = args[0] === 'verify' ? 'unverified' : 'no-fix';
  printJson({ ...(emptyAnswers[args[0] ?? ''] ?? resultJson(emptyResult(outcome, describeError(known)))), problem });
}
