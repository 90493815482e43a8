import type { Evidence } from '../context/evidence';
import type { Failure } from '../failures/failure';
import type { Recording } from '../failures/recording';
import type { Choice, Diagnosis } from '../fixers/fixer';
import type { Step } from '../protocol/steps';
import type { Patch } from '../patch/patch';
import type { Usage } from '../protocol/usage';
import type { Stage } from '../protocol/views';
import type { WhatChanged } from '../protocol/what-changed';
import type { Message } from '../providers/model';
import type { Access } from '../system/access';
import type { TracefixError } from '../system/errors';
import type { Command } from '../system/recipe';
import type { Verdict } from '../verify/verdict';

export type { Stage, Usage };

/** What the engine reports as it works. Every host renders this one union. */
export type EngineEvent =
  | { readonly kind: 'stage'; readonly stage: Stage }
  | { readonly kind: 'progress'; readonly message: string }
  | { readonly kind: 'evidence'; readonly evidence: Evidence }
  /** The values at the crash, from the reproducing run. */
  | { readonly kind: 'recorded'; readonly recording: Recording }
  /** Every step so far; each event replaces the last. */
  | { readonly kind: 'timeline'; readonly steps: readonly Step[] }
  /** A request exactly as it left for the model. */
  | { readonly kind: 'sent'; readonly model: string; readonly messages: readonly Message[] }
  /** What has been spent so far, after each reply. */
  | { readonly kind: 'usage'; readonly usage: Usage }
  /** The readable part of the current reply so far; each event replaces the last. */
  | { readonly kind: 'draft'; readonly text: string }
  | { readonly kind: 'diagnosed'; readonly diagnosis: Diagnosis }
  | { readonly kind: 'proposed'; readonly patch: Patch; readonly fixer: string }
  | { readonly kind: 'judged'; readonly verdict: Verdict };

export const noUsage: Usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0 };

export type Outcome = Verdict['outcome'] | 'no-fix' | 'no-failure';

export interface Problem {
  readonly code: string;
  readonly message: string;
  readonly nextStep: string;
}

export interface Result extends WhatChanged {
  readonly outcome: Outcome;
  readonly reason: string;
  readonly failure: Failure | null;
  readonly diagnosis: Diagnosis | null;
  readonly patch: Patch | null;
  readonly verdict: Verdict | null;
  readonly usage: Usage;
  /** With no patch: fixes that fit equally well. None has been verified. */
  readonly choices?: readonly Choice[];
  /** With no verdict: what the unpatched run needed and was refused. */
  readonly blocked?: readonly Access[];
  readonly recording?: Recording;
  readonly steps?: readonly Step[];
  /** A new test, part of `patch`, that failed with the failure and is the verdict's proof. */
  readonly regressionTest?: {
    readonly path: string;
    readonly command: Command;
    readonly cwd: string;
    /** The user has said that it tests what they meant. */
    readonly isConfirmed?: boolean;
  };
  /** What ended the work early, or kept it from starting. An earlier patch may still stand. */
  readonly problem?: Problem;
}

/** A result with no patch. */
export function emptyResult(outcome: Outcome, reason: string, failure: Failure | null = null): Result {
  return { outcome, reason, failure, diagnosis: null, patch: null, verdict: null, usage: noUsage };
}

/** What is saved, with its steps, for an investigation that has no result yet. */
export function unfinishedResult(): Result {
  return emptyResult('no-fix', 'This investigation was stopped before it ended.');
}

export function problemOf({ code, message, nextStep }: TracefixError): Problem {
  return { code, message, nextStep };
}

export function addUsage(first: Usage, second: Usage): Usage {
  const isPriced = (first.cost ?? second.cost) !== undefined;
  return {
    modelCalls: first.modelCalls + second.modelCalls,
    inputTokens: first.inputTokens + second.inputTokens,
    outputTokens: first.outputTokens + second.outputTokens,
    ...(isPriced && { cost: (first.cost ?? 0) + (second.cost ?? 0) }),
  };
}
