// The library. Everything exported here stays compatible once released.
import * as z from 'zod';
import type { EngineEvent, Ports } from './engine/api';
import type { Report } from './engine/api/report';
import { debugTask, verifyTask, type DebugTask, type VerifyTask } from './engine/api/tasks';
import { createModel, type ProviderSettings } from './providers';
import { TracefixError } from './system/errors';

export type { EngineEvent, Outcome, Problem, Usage, Check } from './engine/api';
export type { Report } from './engine/api/report';
export { parseFailures } from './failures';
export type { Cause, Failure, Frame, Language } from './failures/failure';
export type { IntroducedBy, PackageChange } from './protocol/what-changed';
export type { ProviderSettings } from './providers';
export type { Access } from './system/access';
export { TracefixError } from './system/errors';

interface Controls {
  /** Cancels the work: the promise rejects with its reason once every process has ended. */
  readonly signal?: AbortSignal;
  /** More kinds of event may be added. */
  readonly onEvent?: (event: EngineEvent) => void;
  /** Try a patch that starts a process, uses the network or deletes files. */
  readonly allowRisky?: boolean;
}

export interface DebugOptions extends DebugTask, Controls {
  /** Without one, only the built-in rules propose fixes. No key or setting is read from the environment. */
  readonly model?: ProviderSettings;
  /** Asked for a second opinion. */
  readonly expert?: ProviderSettings;
  /** The folder of a pipeline pack, which runs on `model`. */
  readonly pack?: string;
  /** Answers the model's question, or gives null. */
  readonly askUser?: (question: string) => Promise<string | null>;
}

export interface VerifyOptions extends VerifyTask, Controls {}

const command = z.union([z.string(), z.array(z.string())]);
const count = z.int().positive().optional();
const optionsSchema = z.object({
  cwd: z.string().optional(),
  command: command.optional(),
  suite: command.optional(),
  env: z.record(z.string(), z.string().nullable()).optional(),
  timeoutMs: z.number().positive().max(86_400_000).optional(),
  request: z.string().optional(),
  page: z.string().optional(),
  allow: z.array(z.string()).optional(),
  error: z.string().optional(),
  bisect: z.boolean().optional(),
  pack: z.string().optional(),
  budget: z.object({ attempts: count, modelCalls: count, tokens: count }).optional(),
});

function portsFor(options: Controls, schema: z.ZodType): [Ports, AbortSignal] {
  const issue = schema.safeParse(options).error?.issues[0];
  if (issue) throw new TracefixError('usage', `options.${issue.path.join('.')}: ${issue.message}.`, 'See the types.');
  const { onEvent, allowRisky, signal = new AbortController().signal } = options;
  signal.throwIfAborted();
  return [{ emit: onEvent, approveRisks: allowRisky ? () => Promise.resolve(true) : undefined }, signal];
}

/** Finds the cause of a failure, and tries a fix on a copy. It changes no file of the project. */
export async function debug(options: DebugOptions): Promise<Report> {
  const [ports, signal] = portsFor(options, optionsSchema);
  const { model, expert, askUser } = options;
  const pack =
    options.pack === undefined ? undefined : await (await import('./engine/api/packs')).loadPack(options.pack);
  const secrets = [model?.apiKey, expert?.apiKey].filter((key) => key !== undefined);
  const models = { model: model && createModel(model), expert: expert && createModel(expert) };
  const unusedPack = models.model ? undefined : options.pack;
  return debugTask(options, { ...ports, ...models, pack, unusedPack, askUser, secrets }, signal);
}

/** Judges a unified diff, or else the working tree's changes, by a command, on a copy. It calls no model. */
export async function verifyPatch(options: VerifyOptions): Promise<Report> {
  return verifyTask(
    options,
    ...portsFor(
      options,
      optionsSchema.extend({ patch: z.string().optional(), against: z.string().optional(), command }),
    ),
  );
}
