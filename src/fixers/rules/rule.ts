import type { Codebase, SourceFile } from '../../context/code/codebase';
import type { Failure } from '../../failures/failure';
import type { Recording } from '../../failures/recording';
import { languageOf } from '../../languages';
import type { Patch } from '../../patch/patch';
import { remember } from '../../system/remember';
import type { Flow } from './flow/values';
import type { FileEdit, PlacedFrame, Replacement } from './places';

export type { FileEdit, PlacedFrame, Replacement };

/** A failure, which may name no place in the project. */
export interface ProjectInput extends Partial<PlacedFrame> {
  readonly failure: Failure;
  readonly codebase: Codebase;
  /** The change that broke the command, where the history has shown it. */
  readonly brokenBy?: Patch;
  /** Tells where a value comes from. */
  readonly flow: Flow;
  /** The values at the crash. A pasted traceback has none. They may still be on their way, so wait only if they matter. */
  readonly recording: Promise<Recording | undefined>;
  /** The frames in the project's files, innermost first. They are placed on the first call. */
  readonly frames: () => Promise<readonly PlacedFrame[]>;
}

/** A failure, placed in the project. */
export type RuleInput = ProjectInput & PlacedFrame;

/** Edits may name one file several times. Paths are those before any rename. */
export interface Change {
  readonly edits: readonly FileEdit[];
  readonly renamed?: readonly { readonly path: string; readonly to: string }[];
}

export interface RuleFix extends Change {
  /** A sentence or two of Markdown. */
  readonly rootCause: string;
}

export interface RuleChoice extends Change {
  readonly label: string;
  /** Where all that it does is put one name for another. */
  readonly renames?: { readonly written: string; readonly meant: string };
}

/** What is wrong, and the changes that might fix it, where picking one is a judgement. */
export interface RuleChoices {
  readonly rootCause: string;
  readonly choices: readonly RuleChoice[];
  /** What is missing, as the start of a sentence. With it, choices of names are run, and those that fail are dropped. */
  readonly problem?: string;
}

/** Fixes that need a run to back them, likeliest first. The first that gets past the failure is proposed. */
export interface RuleGuesses {
  readonly guesses: readonly RuleFix[];
  /** The first may be proposed where a run shows nothing for or against it. */
  readonly isLikely?: boolean;
  /** The answer when every guess fails. */
  readonly otherwise?: RuleChoices;
}

export type RuleAnswer = RuleFix | RuleChoices | undefined;

/** Gives a fix only when sure. A wrong fix can pass every check, so any doubt means choices, or undefined. */
export type Rule = (input: RuleInput) => Promise<RuleAnswer>;

export type GuessingRule = (input: RuleInput) => Promise<RuleAnswer | RuleGuesses>;

/** A rule that also runs for a failure with no place. */
export type ProjectRule<Answer = RuleAnswer> = (input: ProjectInput) => Promise<Answer>;

/** Runs a rule only for a failure that has a place. */
export function placed<Answer>(rule: (input: RuleInput) => Promise<Answer>): ProjectRule<Answer | undefined> {
  return async ({ file, line, ...rest }) => (file && line !== undefined ? rule({ ...rest, file, line }) : undefined);
}

/** Works something out once, however many rules ask about the same failure. */
export function oncePerFailure<Result>(find: (input: RuleInput) => Result): (input: RuleInput) => Result {
  const known = new WeakMap<Flow, Result>();
  return (input) => remember(known, input.flow, () => find(input));
}

/** The flow in which a parameter has the value of the call that failed, and not that of every call. */
export async function flowAtCrash({ flow, frames }: ProjectInput): Promise<Flow> {
  return { ...flow, frames: await frames() };
}

export function isPython(file: SourceFile): boolean {
  return languageOf(file.path)?.name === 'python';
}

/** The named groups of the first pattern that the failure's message matches. */
export function readMessage(failure: Failure, patterns: readonly RegExp[]): Partial<Record<string, string>> {
  const message = failure.message.slice(0, 2_000);
  return patterns.map((pattern) => pattern.exec(message)?.groups).find(Boolean) ?? {};
}

/** The name that Python or tsc itself suggests. It is one more candidate, and needs a run to become the answer. */
export function suggestedName(failure: Failure): string | undefined {
  return readMessage(failure, [/Did you mean(?::| to write)? '(?<name>[\p{L}\p{N}_$]+)'\?/u]).name;
}
