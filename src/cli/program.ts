import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { emptyResult } from '../engine/events';
import { problemOf } from '../engine/summary';
import { TracefixError, describeError } from '../system/errors';
import { demo } from './commands/demo';
import { fix, type FixOptions } from './commands/fix';
import { parse } from './commands/parse';
import { run } from './commands/run';
import { verify, type VerifyOptions } from './commands/verify';
import { printJson, resultJson } from './json';
import { exitStatus, withOptions, type Options } from './options';
import { plain } from './terminal';

/** Runs one command line and gives its exit status. */
export async function runCli(args: readonly string[], signal: AbortSignal): Promise<number> {
  let status: number = exitStatus.done;
  const program = new Command('tracefix')
    .description('Finds the cause of a failure, tries a fix on a copy of your project, and shows the result.')
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError('Run "tracefix --help" for usage.')
    .exitOverride();
  // Whatever follows the first word of the user's command belongs to that command.
  const subcommand = (name: string, usage: string, description: string): Command =>
    withOptions(program.command(name).usage(usage).description(description).passThroughOptions());

  subcommand('run', '[options] -- COMMAND...', 'run a command; if it fails, diagnose, fix and verify')
    .argument('<command...>')
    .action(async (argv: string[], options: Options) => {
      status = await run(argv, process.cwd(), options, signal);
    });
  subcommand(
    'fix',
    '--error TEXT | --error-file FILE [options] [-- COMMAND...]',
    'start from a traceback, log or description',
  )
    .option('--error <text>', 'the traceback or description')
    .option('--error-file <file>', 'a file that holds it, or - for standard input')
    .argument('[command...]')
    .action(async (argv: string[], options: FixOptions) => {
      status = await fix(argv, options, signal);
    });
  subcommand('verify', '--patch FILE [options] -- COMMAND...', 'judge a unified diff from anyone')
    .requiredOption('--patch <file>', 'the diff, or - for standard input')
    .argument('<command...>')
    .action(async (argv: string[], options: VerifyOptions) => {
      status = await verify(argv, options, signal);
    });
  program
    .command('parse')
    .description('list the failures in a log, or in standard input')
    .argument('[file]')
    .option('--json', 'print one JSON object')
    .action((file: string | undefined, options: { json?: boolean }) => parse(file, options.json === true, signal));
  subcommand('demo', '[options]', 'fix an example in a temporary folder, with no model').action(
    async (options: Options) => {
      status = await demo(options, signal);
    },
  );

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
  if (args[0] === 'parse') printJson({ failures: [], problem });
  else printJson(resultJson({ ...emptyResult(outcome, describeError(known)), problem }));
}
