import type { DebugpyOptions, PausedProgram } from '../debugger/port';
import type { Pack } from '../fixers/packs/pack';
import type { Patch } from '../patch/patch';
import type { ServedModel } from '../providers';
import type { Model } from '../providers/model';
import type { VerifierHost } from '../verify/verifier';
import type { Budget } from './budget';
import type { EngineEvent } from './events';

export interface Price {
  readonly input: number;
  readonly output: number;
}

export interface CommandRequest {
  readonly line: string;
  /** Why it is wanted. */
  readonly reason: string;
  /** The new test that it would run. */
  readonly patch?: Patch;
}

/** What a host lends the engine: plain data, and functions whose answers are awaited or unused, so that it can cross threads. */
export interface Ports extends VerifierHost {
  /** Without one, only the built-in rules propose fixes. */
  readonly model?: Model | null;
  /** A stronger model, asked for a second opinion when the investigator is short of certain. */
  readonly expert?: Model | null;
  /** For a host that shows no evidence: none is gathered for a failure that the rules fix. */
  readonly evidenceOnDemand?: boolean;
  /** For a project that the user does not trust: git is not run in it, since a repository's config can name programs. */
  readonly isUntrusted?: boolean;
  /** Runs on `model`, in place of its usual steps and of the expert. */
  readonly pack?: Pack;
  /** The folder of a pack that the user has named, and that has no model to run on. */
  readonly unusedPack?: string;
  /** For a million tokens. */
  readonly prices?: { readonly model?: Price; readonly expert?: Price };
  /** The investigator's question. Null means that the user has no answer. */
  readonly askUser?: (question: string) => Promise<string | null>;
  /** Asked before a command that the user has not given is run on the copy. With nobody to ask, it is not run. */
  readonly approveCommand?: (request: CommandRequest) => Promise<boolean>;
  /** The user's own paused debug session, which the investigator may read. */
  readonly pausedProgram?: PausedProgram;
  readonly debugpy?: DebugpyOptions;
  readonly emit?: (event: EngineEvent) => void;
  /** Values to keep from the model besides those that the redactor finds, such as the provider's key. */
  readonly secrets?: readonly string[];
}

/** The user's model settings as the engine takes them. */
export interface Connection {
  readonly model: ServedModel | null;
  readonly expert: ServedModel | null;
  readonly prices: NonNullable<Ports['prices']>;
  readonly secrets: string[];
  readonly budget: Budget;
}
