import { realpathSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { makeAttachment, type Attachment } from '../engine/attachments';
import type { InvestigationRequest } from '../engine/investigate';
import { openConnection, type Connection } from '../engine/model-connection';
import { providerForPack } from '../engine/pack-provider';
import type { Ports } from '../engine/ports';
import { recoverFromKills } from '../engine/start-up';
import { createModel } from '../providers';
import { limits } from '../system/limits';
import { findProjectRoot } from '../system/project-root';
import { connect } from './connection';
import { readInput } from './input';
import type { Options } from './options';
import { promptPorts } from './prompts';
import { printProgress } from './render';
import { canPrompt, confirm, plain } from './terminal';

export { finishRepair, handOver } from './handover';

export interface JobOptions extends Options {
  readonly attach?: readonly string[];
  readonly regressionTest?: boolean;
  /** Keeps the result out of the history. */
  readonly unsaved?: boolean;
}

/** What `run`, `fix` and `verify` share: the project, the ports and the way that a result is handed over. */
export interface Job {
  readonly cwd: string;
  readonly trial: Omit<InvestigationRequest, 'failure'>;
  readonly ports: Ports;
  readonly options: JobOptions;
  readonly signal: AbortSignal;
}

export async function startJob(
  argv: readonly string[],
  folder: string,
  options: JobOptions,
  signal: AbortSignal,
): Promise<Job> {
  const { provider, baseUrl, model } = options;
  if (provider === 'none' && !options.pack && (baseUrl ?? model) !== undefined) {
    printProgress({ kind: 'progress', message: 'The provider is none, so --base-url and --model have no effect.' });
  }
  const { budget, ...models } = await connectWithPack(options, signal);
  const ports: Ports = { ...models, emit: printProgress, ...promptPorts(options, signal) };
  for (const message of await recoverFromKills()) printProgress({ kind: 'progress', message });
  const cwd = realpathSync(folder);
  const trial: Job['trial'] = {
    project: { root: findProjectRoot(cwd), overlay: new Map() },
    recipe: argv.length > 0 ? { command: { kind: 'argv', argv }, cwd, env: {} } : null,
    noRecipeReason:
      'No command was given, so the patch was not run. Add the failing command after "--", or pass --regression-test.',
    attachments: await Promise.all((options.attach ?? []).map(readAttachment)),
    wantsTest: options.regressionTest,
    budget,
    testEnvironment: { env: {} },
    suite: options.suite ? { kind: 'shell', line: options.suite } : undefined,
    timeoutMs: options.timeout * 1000,
  };
  return { cwd, trial, ports, options, signal };
}

async function readAttachment(file: string): Promise<Attachment> {
  return makeAttachment(file, await buffer(readInput(file, 'attachment', limits.pasteBytes)));
}

async function connectWithPack(options: Options, signal: AbortSignal): Promise<Connection & Pick<Ports, 'pack'>> {
  if (options.pack === undefined) return connect(options);
  const pack = await (await import('../fixers/packs/load')).loadPack(options.pack);
  const approve = canPrompt() ? (question: string) => confirm(plain(question), signal) : undefined;
  const { settings, keyless } = await providerForPack(pack, options, approve);
  return { ...(keyless ? openConnection(settings, {}, createModel) : connect(settings)), pack };
}
