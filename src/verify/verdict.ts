import type { Failure } from '../failures/failure';
import type { RunReport } from '../run/copy-run';
import type { Access } from '../system/access';
import type { Profile } from '../system/profile';

export const checkNames = ['reproduced', 'passes', 'ran-the-patch', 'nothing-else-broke', 'not-masked'] as const;
export type CheckName = (typeof checkNames)[number];

export interface Check {
  readonly name: CheckName;
  /** `doubt`: it was made and proved nothing either way. `skipped`: it could not be made. */
  readonly status: 'passed' | 'failed' | 'doubt' | 'skipped';
  readonly detail: string;
  /** On a `passed` check that found nothing to run, such as a project with no other test. It shows no tick. */
  readonly nothingToCheck?: boolean;
  /** On a `not-masked` check that found something: the ids of the detectors that did, gravest first. */
  readonly detectors?: readonly string[];
  /** On a doubt that a refusal caused: what the run must be allowed before the check can be made. */
  readonly needs?: readonly Access[];
}

/** One call, and what it gave without and with the patch. Each is a short line of text, which may hold secrets. */
export interface BehaviourChange {
  readonly call: string;
  readonly before: string;
  readonly after: string;
}

/** `tests`: tests that failed now pass. `run`: the command now succeeds, and no test checks its result. */
export type Proof = 'tests' | 'run';

/** What a verdict rests on if every check passes. */
export interface Basis {
  readonly proof: Proof;
  readonly summary: string;
}

export interface Verdict {
  readonly outcome: 'verified' | 'refuted' | 'unverified';
  readonly reason: string;
  /** Null unless it is verified. */
  readonly proof: Proof | null;
  readonly basis?: Basis;
  /** All five, in order. */
  readonly checks: readonly Check[];
  readonly before?: RunReport;
  readonly after?: RunReport;
  /** The project's suite after the patch, when that is what refuted it. */
  readonly suiteAfter?: RunReport;
  /** What its runs were refused, whether or not the outcome depends on it. */
  readonly blocked?: readonly Access[];
  /** Set when the failure is gone and a different, later one stops the command. */
  readonly laterFailure?: Failure;
  /** For slow code or a leak: the same measurement without and with the patch. */
  readonly measurement?: { readonly before: Profile; readonly after: Profile };
  /** The calls whose result the patch changes: the failing one first, then those that raise a doubt. */
  readonly behaviour?: readonly BehaviourChange[];
  /** Running the code raised a doubt that names an input or a line, so a fixer may do better. */
  readonly hasBehaviourDoubt?: boolean;
  /** The fifth check's only doubt is one default for absent data, which running the code may settle. */
  readonly hasOneDefault?: boolean;
  /** Existing test files whose edit is the user's call. */
  readonly editedTests: readonly string[];
}

export function findCheck(verdict: Verdict | null, name: CheckName): Check | undefined {
  return verdict?.checks.find((check) => check.name === name);
}

export function hasPassed(verdict: Verdict | null, name: CheckName): boolean {
  return findCheck(verdict, name)?.status === 'passed';
}

/** The command does not reach the patched code, so no other patch to that code would fare better. */
export function neverRan(verdict: Verdict): boolean {
  return findCheck(verdict, 'ran-the-patch')?.status === 'failed';
}

/** A check was cut short by containment, which is nothing for a model to fix. */
export function wasRefused(verdict: Verdict): boolean {
  return verdict.checks.some(({ needs }) => needs);
}

/** Whether the patch is known to be no fix: it was refuted, or it hides the failure. */
export function isRejected(verdict: Verdict): boolean {
  return verdict.outcome === 'refuted' || findCheck(verdict, 'not-masked')?.status === 'failed';
}

/** Whether the user's word is all that a verdict lacks. After any other doubt about the reproduction, no patch is run. */
export function awaitsConfirmation({ checks }: Pick<Verdict, 'checks'>): boolean {
  return (
    checks.length > 0 && checks.every(({ name, status }) => status === (name === 'reproduced' ? 'doubt' : 'passed'))
  );
}

/** Whether the command passes, and lost none of its own tests. Only then is a patch worth further runs. */
export function isCommandSound(soFar: Verdict): boolean {
  return hasPassed(soFar, 'passes') && findCheck(soFar, 'nothing-else-broke')?.status === 'skipped';
}
