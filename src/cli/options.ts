import { InvalidArgumentError, Option, type Command as Subcommand } from 'commander';
import { askForRange, isInRange, modelRanges, type NumberRange } from '../connection/model-ranges';
import type { ModelSettings } from '../connection/model-settings';
import { efforts, providerNames } from '../providers/names';
import { limits } from '../system/limits';
import { readConfig, withConfig } from './config';

export const exitStatus = { done: 0, failureRemains: 1, refused: 2, cancelled: 130 } as const;

/** The options of the commands that investigate, with the config file's settings where no flag is given. */
export interface Options extends ModelSettings {
  readonly json?: boolean;
  readonly verbose?: boolean;
  readonly apply?: boolean;
  readonly allow?: readonly string[];
  readonly allowRisky?: boolean;
  readonly timeout: number;
  readonly suite?: string;
  readonly pack?: string;
  readonly request?: string;
  readonly page?: string;
}

const longestTimeoutSeconds = 86_400;

function readSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= longestTimeoutSeconds) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds above 0 and up to ${longestTimeoutSeconds}.`);
}

function readNumber(range: NumberRange): (text: string) => number {
  return (text) => {
    if (text.trim() && isInRange(Number(text), range)) return Number(text);
    throw new InvalidArgumentError(`${askForRange(range)}.`);
  };
}

function readPrice(text: string): ModelSettings['price'] {
  const [, input = NaN, output = NaN] = /^([\d.]+)\/([\d.]+)$/.exec(text.trim())?.map(Number) ?? [];
  if ([input, output].every((price) => isInRange(price, modelRanges.price))) return { input, output };
  throw new InvalidArgumentError('Give the prices of a million input and output tokens, such as 0.5/2.');
}

/** The options of a command that runs the user's program. */
export function withRunOptions(subcommand: Subcommand): Subcommand {
  return subcommand
    .option('--json', 'print one JSON object; progress goes to standard error')
    .option('--verbose', 'also show the checks that passed, and the output before and after')
    .option('--timeout <seconds>', 'time limit for each run', readSeconds, limits.runMs / 1000)
    .option('--suite <command>', "the project's test command, instead of the one that Tracefix finds");
}

/** Those of a command that tries a patch on the user's project. */
export function withPatchOptions(subcommand: Subcommand): Subcommand {
  return withPermissions(
    withRunOptions(subcommand).option('--apply', 'write the patch to your files if it is verified'),
  );
}

/** Those of a command that can start the user's server on a copy. */
export function withReplayOptions(subcommand: Subcommand): Subcommand {
  return subcommand
    .option('--request <request>', 'a URL, a curl line or a .http file to send to the server that COMMAND starts')
    .option('--page <url>', 'a page of the server that COMMAND starts, to load in a headless browser');
}

/** Reads a flag that may be repeated. */
export const collect = (value: string, values: readonly string[] = []): string[] => [...values, value];

export function withPermissions(subcommand: Subcommand): Subcommand {
  return subcommand
    .option(
      '--allow <target>',
      'let runs on the copy reach HOST:PORT, a path, a program, or "all"; may be repeated',
      collect,
    )
    .option('--allow-risky', 'outside a sandbox, try a patch that starts a process, uses the network or deletes files');
}

/** Those of a command that may ask a model, with the config file's settings where no flag is given. */
export function withModelSettings(subcommand: Subcommand, leftOut?: RegExp): Subcommand {
  subcommand.option('--pack <dir>', 'a pack: your own prompts and steps for the model');
  return withModelOptions(subcommand, leftOut).hook('preAction', async () => {
    const settings = withConfig(modelFlags(subcommand), await readConfig());
    for (const [name, value] of Object.entries(settings)) subcommand.setOptionValue(name, value);
  });
}

/** The flags alone. None has a default, which would hide the config file's value. */
export function withModelOptions(subcommand: Subcommand, leftOut?: RegExp): Subcommand {
  const tokens = limits.investigationTokens;
  const groups: Record<string, Option[]> = {
    'Model:': [
      new Option('--provider <name>', 'where the model runs; none by default').choices(providerNames),
      new Option('--base-url <url>', "the provider's address"),
      new Option('--model <name>', 'the model to ask'),
      new Option('--effort <level>', 'how much it thinks').choices(efforts),
      new Option('--temperature <number>', 'from 0 to 2').argParser(readNumber(modelRanges.temperature)),
      new Option('--context-tokens <count>', 'its context size; by default what the server reports').argParser(
        readNumber(modelRanges.contextTokens),
      ),
      new Option(
        '--price <in/out>',
        'the price of a million input/output tokens, such as 0.5/2, to show the cost',
      ).argParser(readPrice),
      new Option('--model-timeout <seconds>', 'how long to wait for a model that sends nothing').argParser(readSeconds),
    ],
    'Expert, for a second opinion:': [
      new Option('--expert-model <name>', 'the model to ask'),
      new Option('--expert-provider <name>', "where it runs; by default on the model's server").choices(providerNames),
      new Option('--expert-base-url <url>', "its provider's address"),
      new Option('--expert-effort <level>', 'how much it thinks').choices(efforts),
      new Option('--expert-context-tokens <count>', 'its context size').argParser(
        readNumber(modelRanges.contextTokens),
      ),
      new Option('--expert-price <in/out>', 'the price of a million input/output tokens').argParser(readPrice),
    ],
    'Budget of one investigation:': [
      new Option(
        '--max-attempts <count>',
        `failed fixes allowed to the rules, the model and the investigation, each; ${limits.refutedPatchesPerFixer} by default`,
      ).argParser(readNumber(modelRanges.maxAttempts)),
      new Option('--max-model-calls <count>', `requests to the model; ${limits.modelCalls} by default`).argParser(
        readNumber(modelRanges.maxModelCalls),
      ),
      new Option('--max-tokens <count>', `tokens sent and received; ${tokens} by default`).argParser(
        readNumber(modelRanges.maxTokens),
      ),
    ],
  };
  for (const [group, options] of Object.entries(groups)) {
    for (const option of options) if (!leftOut?.test(option.name())) subcommand.addOption(option.helpGroup(group));
  }
  return subcommand;
}

/** The model flags that were given, under their settings' names. */
export function modelFlags(subcommand: Subcommand): ModelSettings {
  const names = subcommand.options.filter((option) => option.helpGroupHeading).map((option) => option.attributeName());
  const flags = names.map((name): [string, unknown] => [
    name === 'modelTimeout' ? 'modelTimeoutSeconds' : name,
    subcommand.getOptionValue(name),
  ]);
  return Object.fromEntries(flags.filter(([, value]) => value !== undefined));
}
