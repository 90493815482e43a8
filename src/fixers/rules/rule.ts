import type { Codebase, SourceFile } from '../../context/code/codebase';
import type { Failure } from '../../failures/failure';

/** A failure, placed in the project. */
export interface RuleInput {
  readonly failure: Failure;
  readonly codebase: Codebase;
  readonly file: SourceFile;
  readonly line: number;
}

/** Offsets are into the file's text. */
export interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export interface RuleFix {
  /** A sentence or two of Markdown. */
  readonly rootCause: string;
  readonly file: SourceFile;
  readonly replacements: readonly Replacement[];
}

/** Answers only when sure. A wrong fix can pass every check, so any doubt means undefined. */
export type Rule = (input: RuleInput) => Promise<RuleFix | undefined>;

export function isPython(file: SourceFile): boolean {
  return /\.pyw?$/i.test(file.path);
}

/** The named groups of the first pattern that the failure's message matches. */
export function readMessage(failure: Failure, patterns: readonly RegExp[]): Partial<Record<string, string>> {
  const message = failure.message.slice(0, 2_000);
  return patterns.map((pattern) => pattern.exec(message)?.groups).find(Boolean) ?? {};
}

/** The name that Python or tsc itself suggests. It is one more candidate, never the answer. */
export function suggestedName(failure: Failure): string | undefined {
  return readMessage(failure, [/Did you mean(?::| to write)? '(?<name>[\p{L}\p{N}_$]+)'\?/u]).name;
}
