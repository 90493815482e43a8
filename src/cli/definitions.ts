import type { Command } from 'commander';
import type { DoctorOptions } from './commands/doctor';
import type { FixOptions } from './commands/fix';
import type { ProfileCommandOptions } from './commands/profile';
import type { McpOptions } from './commands/mcp';
import type { VerifyCommandOptions } from './commands/verify';
import { addExamples } from './examples';
import type { JobOptions } from './job';
import {
  collect,
  modelFlags,
  withModelOptions,
  withModelSettings,
  withPatchOptions,
  withPermissions,
  withReplayOptions,
  withRunOptions,
  type Options,
} from './options';

interface JsonFlag {
  readonly json?: boolean;
}

const json = ['--json', 'print one JSON object'] as const;

/** Whatever follows the first word of the user's command belongs to that command. */
function subcommand(parent: Command, name: string, usage: string, description: string): Command {
  return parent.command(name).usage(usage).description(description).passThroughOptions();
}

function modelCommand(...definition: Parameters<typeof subcommand>): Command {
  return withModelSettings(withPatchOptions(subcommand(...definition)));
}

function withAttachments(command: Command): Command {
  return command.option('--attach <file>', 'a file, log or screenshot for the model; may be repeated', collect);
}

function repairCommand(...definition: Parameters<typeof subcommand>): Command {
  const regressionTest = 'have the model write a test of the failure, and run it on the copy';
  return withAttachments(modelCommand(...definition))
    .option('--regression-test', regressionTest)
    .option('--bisect', 'find the commit that broke the command, however long that takes')
    .option('--no-bisect', 'never run earlier commits');
}

/** Declares every command. Each loads its code only when it runs, so that none slows the start of another. */
export function defineCommands(program: Command, signal: AbortSignal, setStatus: (status: number) => void): void {
  repairCommand(program, 'run', '[options] -- COMMAND...', 'run a command; if it fails, diagnose, fix and verify')
    .argument('<command...>')
    .action(async (argv: string[], options: JobOptions) => {
      setStatus(await (await import('./commands/run')).run(argv, process.cwd(), options, signal));
    });
  const fixUsage = '--error TEXT | --error-file FILE | --request REQUEST | --page URL [options] [-- COMMAND...]';
  withReplayOptions(
    repairCommand(program, 'fix', fixUsage, 'fix a failure from a traceback, log, description, request or page'),
  )
    .option('--error <text>', 'the traceback or description')
    .option('--error-file <file>', 'a file that holds it, or - for standard input')
    .argument('[command...]')
    .action(async (argv: string[], options: FixOptions) => {
      setStatus(await (await import('./commands/fix')).fix(argv, options, signal));
    });
  withReplayOptions(
    withPatchOptions(
      subcommand(
        program,
        'verify',
        '[--patch FILE | --against REV] [options] -- COMMAND...',
        'check that your uncommitted changes, or a diff, fix a failing command',
      ),
    ),
  )
    .option('--patch <file>', 'a diff that is not applied yet, or - for standard input')
    .option('--against <rev>', 'with no patch: check the changes since this commit; HEAD by default')
    .argument('<command...>')
    .action(async (argv: string[], options: VerifyCommandOptions) => {
      setStatus(await (await import('./commands/verify')).verify(argv, options, signal));
    });
  modelCommand(program, 'hang', '[options] -- COMMAND...', 'run a command and say where it is stuck')
    .option('--fix', 'also diagnose, fix and verify the hang')
    .argument('<command...>')
    .action(async (argv: string[], options: JobOptions) => {
      setStatus(await (await import('./commands/hang')).hang(argv, options, signal));
    });
  modelCommand(program, 'profile', '[options] -- COMMAND...', 'run a command and say where its time or memory goes')
    .option('--memory', 'show what makes memory grow, instead of CPU time')
    .option('--output <path>', 'where to save the profile, for other tools to open')
    .option('--fix', 'also propose a fix, and measure it on a copy')
    .argument('<command...>')
    .action(async (argv: string[], options: ProfileCommandOptions) => {
      setStatus(await (await import('./commands/profile')).profile(argv, options, signal));
    });
  program
    .command('parse')
    .description('list the failures in a log, or in standard input')
    .argument('[file]')
    .option(...json)
    .action(async (file: string | undefined, options: JsonFlag) =>
      (await import('./commands/parse')).parse(file, options.json === true, signal),
    );
  defineHistory(
    program.command('history').description('list, show, apply and continue saved investigations'),
    signal,
    setStatus,
  );
  const mcp = program
    .command('mcp')
    .description('serve the debugger and the verifier to agents, over MCP')
    .option('--http <port>', 'listen on localhost, with a token, instead of using standard input and output');
  withModelOptions(withPermissions(mcp)).action(async (options: McpOptions) =>
    (await import('./commands/mcp')).mcp(options, modelFlags(mcp), signal),
  );
  definePermissions(program.command('permissions').description('list and remove the permissions that you have given'));
  const pack = program.command('pack').description('work with packs: your own prompts and steps for the model');
  pack
    .command('init')
    .description('write a starter pack')
    .argument('<dir>')
    .action(async (folder: string) => (await import('./commands/pack')).initPack(folder));
  const doctor = program
    .command('doctor')
    .description('check the interpreter, the tests, debugpy and the model')
    .option(...json)
    .option('--suite <command>', "the project's test command");
  withModelOptions(doctor).action(async (options: DoctorOptions) => {
    setStatus(await (await import('./commands/doctor')).doctor(options, modelFlags(doctor), signal));
  });
  withRunOptions(subcommand(program, 'demo', '[options]', 'see it fix a small example, with no model')).action(
    async (options: Options) => setStatus(await (await import('./commands/demo')).demo(options, signal)),
  );
  addExamples(program);
}

function defineHistory(history: Command, signal: AbortSignal, setStatus: (status: number) => void): void {
  const load = (): Promise<typeof import('./commands/history')> => import('./commands/history');
  history.enablePositionalOptions();
  history
    .command('list', { isDefault: true })
    .description("list this project's investigations")
    .option('--all', 'list the investigations of every project')
    .option(...json)
    .action(async (options: JsonFlag & { all?: boolean }) => (await load()).listHistory(options));
  const onSaved = (name: string, description: string): Command =>
    history.command(name).description(description).argument('<id>');
  onSaved('show', 'print an investigation as Markdown')
    .alias('export')
    .option(...json)
    .action(async (id: string, options: JsonFlag) => (await load()).showHistory(id, options));
  onSaved('apply', "write an investigation's fix, with its regression test, to your files")
    .option(...json)
    .action(async (id: string, options: JsonFlag) => (await load()).applyHistory(id, options));
  const ask = onSaved('ask', 'ask the model about an investigation').option(...json);
  // A question tries no patch, and goes to one model.
  withAttachments(withModelSettings(ask, /^(max-attempts|expert-.+)$/))
    .argument('<question>')
    .action(async (id: string, question: string, options: JobOptions) =>
      (await load()).askHistory(id, question, options, signal),
    );
  withReplayOptions(
    repairCommand(history, 'continue', 'ID [options] [-- COMMAND...]', 'continue an investigation from its last step'),
  )
    .passThroughOptions(false)
    .option('--note <text>', 'what to change, or where to look')
    .argument('<id>')
    .argument('[command...]')
    .action(async (id: string, argv: string[], options: JobOptions) =>
      setStatus(await (await load()).continueHistory(id, argv, options, signal)),
    );
  onSaved('confirm', "say that an investigation's regression test is what you meant, which verifies its fix")
    .option(...json)
    .action(async (id: string, options: JsonFlag) => (await load()).confirmHistory(id, options));
  onSaved('delete', 'delete an investigation').action(async (id: string) => (await load()).deleteHistory(id));
}

function definePermissions(permissions: Command): void {
  const load = (): Promise<typeof import('./commands/permissions')> => import('./commands/permissions');
  permissions
    .command('list', { isDefault: true })
    .description('list the servers, files and programs that you always allow in this project')
    .option(...json)
    .action(async (options: JsonFlag) => (await load()).listPermissions(options));
  permissions
    .command('withdraw')
    .description("remove these permissions, or with no target, all of this project's")
    .argument('[target...]')
    .action(async (targets: string[]) => (await load()).withdrawPermissions(targets));
}
