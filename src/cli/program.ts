import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { TracefixError } from '../system/errors';
import { defineCommands } from './definitions';
import { exitStatus } from './options';

const examples = `
Examples:
  tracefix run -- python app.py                  fix a crash, with no model
  tracefix run --apply --provider ollama -- npm test
  tracefix fix --error-file crash.log --provider ollama --regression-test
  tracefix verify --patch fix.diff -- pytest
  tracefix hang -- node worker.js

Run "tracefix COMMAND --help" for a command's options.`;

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
    const { reportError } = await import('./report-error');
    reportError(args, signal.aborted ? new TracefixError('cancelled', 'Cancelled.', 'No patch was applied.') : error);
    return signal.aborted ? exitStatus.cancelled : exitStatus.refused;
  }
}
