import { realpathSync } from 'node:fs';
import type { Attachment, InvestigationRequest, Ports } from '../engine/api';
import type { Verifier } from '../engine/api/investigate';
import { recoverFromKills, warmUpSandbox } from '../engine/api/start-up';
import { parseTarget } from '../system/access';
import { advice } from '../system/advice';
import { secretsOf, type RequestReplay } from '../system/http-request';
import { limits } from '../system/limits';
import { findProjectRoot } from '../context/project-root';
import { readInput } from './input';
import type { Options } from './options';
import { printProgress, tell } from './progress';
import { promptPorts } from './prompts';

export interface JobOptions extends Options {
  readonly attach?: readonly string[];
  readonly regressionTest?: boolean;
  readonly bisect?: boolean;
  /** The folder is a temporary one: the program's output is shown with its paths made relative, and no result is saved. */
  readonly isTemporary?: boolean;
}

/** What `run`, `fix` and `verify` share: the project, the ports and the way that a result is handed over. */
export interface CommandJob {
  readonly cwd: string;
  readonly setup: Omit<InvestigationRequest, 'failure'>;
  readonly ports: Ports;
  readonly options: JobOptions;
  /** Set when a copy has already been used, to find the failure. */
  readonly verifier?: Verifier;
  readonly signal: AbortSignal;
}

/** The project that the current folder lies in. */
export const currentRoot = (): string => findProjectRoot(realpathSync.native(process.cwd()));

export async function startJob(
  argv: readonly string[],
  folder: string,
  options: JobOptions,
  signal: AbortSignal,
): Promise<CommandJob> {
  // The helper's Python starts now, while a core is free.
  warmUpSandbox();
  const { provider = 'none', baseUrl, model, timeout = limits.runMs / 1000 } = options;
  const hasModel = provider !== 'none' || options.pack !== undefined;
  if (!hasModel && (baseUrl ?? model) !== undefined)
    tell('The provider is none, so --base-url and --model have no effect.');
  const { budget, ...models } = hasModel
    ? await (await import('./connection')).connectWithPack(options, signal)
    : { budget: { attempts: options.maxAttempts } };
  for (const message of await recoverFromKills()) tell(message);
  const cwd = realpathSync.native(folder);
  const root = findProjectRoot(cwd);
  const allowed = options.allow?.map((target) => parseTarget(target, cwd));
  const isReplay = (options.request ?? options.page) !== undefined;
  const servers = isReplay ? await import('../engine/api/servers') : undefined;
  const replay = await servers?.parseReplay(options, { cwd }, argv.length > 0);
  const ports: Ports = { ...models, allowed, emit: printProgress, ...promptPorts(options, root, signal) };
  const setup: CommandJob['setup'] = {
    project: { root, overlay: new Map() },
    recipe: argv.length > 0 ? { command: { kind: 'argv', argv }, cwd, env: {} } : null,
    noRecipeReason: `No command was given, so the patch was not run. ${advice('command', options.regressionTest ? '.' : ', or pass --regression-test.')}`,
    attachments: await Promise.all((options.attach ?? []).map(readAttachment)),
    wantsTest: options.regressionTest,
    bisect: options.bisect,
    budget,
    testEnvironment: { env: {} },
    suite: options.suite ? { kind: 'shell', line: options.suite } : undefined,
    timeoutMs: timeout * 1000,
  };
  return withReplay({ cwd, setup, ports, options, signal }, replay);
}

/** The job for a server's failure. The request's credentials are secrets from here on. */
export function withReplay(job: CommandJob, replay: RequestReplay | undefined): CommandJob {
  const { setup, ports } = job;
  if (!replay || !setup.recipe) return job;
  return {
    ...job,
    setup: { ...setup, recipe: { ...setup.recipe, replay } },
    ports: { ...ports, secrets: [...(ports.secrets ?? []), ...secretsOf(replay)] },
  };
}

async function readAttachment(file: string): Promise<Attachment> {
  const { buffer } = await import('node:stream/consumers');
  const { makeAttachment } = await import('../engine/api/ask');
  return makeAttachment(file, await buffer(readInput(file, 'attachment', limits.pasteBytes)));
}
