import { InvalidArgumentError, Option, type Command as Subcommand } from 'commander';
import { providerNames, type ProviderName } from '../providers/names';
import { limits } from '../system/limits';

export const exitStatus = { done: 0, failureRemains: 1, refused: 2, cancelled: 130 } as const;

/** The options of `run`, `fix`, `verify` and `demo`. */
export interface Options {
  readonly json?: boolean;
  readonly apply?: boolean;
  readonly allowRisky?: boolean;
  readonly timeout: number;
  readonly suite?: string;
  readonly provider: ProviderName;
  readonly baseUrl?: string;
  readonly model?: string;
}

const longestTimeoutSeconds = 86_400;

function readSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= longestTimeoutSeconds) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds above 0 and up to ${longestTimeoutSeconds}.`);
}

export function withOptions(subcommand: Subcommand): Subcommand {
  return subcommand
    .option('--json', 'print one JSON object; progress goes to standard error')
    .option('--apply', 'write the patch to your files if it is verified')
    .option('--timeout <seconds>', 'time limit for each run', readSeconds, limits.runMs / 1000)
    .option('--suite <command>', "the project's test command, in place of the one that Tracefix finds")
    .option('--allow-risky', 'try a patch that starts a process, uses the network or deletes files')
    .addOption(new Option('--provider <name>', 'where the model runs').choices(providerNames).default('none'))
    .option('--base-url <url>', "the provider's address")
    .option('--model <name>', 'the model to ask');
}
