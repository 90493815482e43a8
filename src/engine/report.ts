import type { Cause, Failure, Location, RecordedFrame } from '../failures';
import type { Diagnosis } from '../fixers/fixer';
import type { Step } from '../fixers/investigator/steps';
import { redactDiff } from '../patch/redacted-diff';
import type { IntroducedBy, PackageChange, WhatChanged } from '../protocol/what-changed';
import type { Access } from '../system/access';
import { redactDeeply } from '../system/redact-deeply';
import type { Redactor } from '../system/redaction';
import type { RunReport } from '../run/copy-run';
import type { BehaviourChange, Check, Proof, Verdict } from '../verify/verdict';
import { emptyResult, type Outcome, type Problem, type Result, type Usage } from './events';

export interface FailureReport extends Pick<Failure, 'language' | 'type' | 'message' | 'count' | 'frames' | 'test'> {
  readonly location: Location | null;
  readonly causes: readonly Omit<Cause, 'frames'>[];
}

export type RunSummary = Pick<RunReport, 'exitCode' | 'timedOut' | 'output' | 'exchange'>;

/** What `--json`, the MCP tools and the library give. Fields may be added; none is removed. */
export interface Report {
  readonly outcome: Outcome;
  readonly reason: string;
  readonly failure: FailureReport | null;
  readonly diagnosis: string | null;
  readonly userAction: string | null;
  /** The ids of the built-in rules behind the diagnosis. */
  readonly rules: readonly string[];
  readonly manualChecks: readonly string[];
  readonly prevention: string | null;
  readonly searches: readonly string[];
  /** A diff that `git apply` accepts in `root`. */
  readonly patch: string | null;
  /** The same for reading, when `patch` is in git's binary form. Its secrets are markers, so it may not apply. */
  readonly readablePatch?: string;
  /** Fixes that fit equally well. None has been verified. */
  readonly choices: readonly { readonly label: string; readonly patch: string }[];
  readonly introducedBy: IntroducedBy | null;
  readonly packageChanges: readonly PackageChange[];
  /** About how long a search of the history would take, when it was left for the caller to ask for. */
  readonly bisectSeconds: number | null;
  readonly root?: string;
  readonly applied: boolean;
  /** What a `verified` outcome rests on. Null for any other. */
  readonly proof: Proof | null;
  readonly checks: readonly Check[];
  /** The real things that runs reached for and were refused. Each `target` can be allowed. */
  readonly blocked: readonly Access[];
  /** The calls whose result the patch changes. */
  readonly behaviour: readonly BehaviourChange[];
  readonly editedTests: readonly string[];
  /** The path of the new test in `patch`. */
  readonly regressionTest: string | null;
  readonly before: RunSummary | null;
  readonly after: RunSummary | null;
  readonly measurement: NonNullable<Verdict['measurement']> | null;
  /** The user's frames at the crash, outermost first. */
  readonly values: readonly RecordedFrame[];
  readonly steps: readonly Step[];
  readonly problem: Problem | null;
  readonly usage: Usage;
}

const shownOutputLength = 8000;

export function failureJson({
  language,
  type,
  message,
  count,
  location,
  frames,
  causes,
  test,
}: Failure): FailureReport {
  return {
    language,
    type,
    message,
    count,
    location: location && { file: location.file, line: location.line },
    frames,
    causes: causes.map((cause) => ({ type: cause.type, message: cause.message })),
    test,
  };
}

/** Redacted before it is cut: half a secret would no longer be recognised. */
function runJson(report: RunReport | undefined, redact: (text: string) => string): RunSummary | null {
  if (!report) return null;
  return {
    exitCode: report.exitCode,
    timedOut: report.timedOut,
    output: redact(report.output).slice(-shownOutputLength),
    ...(report.exchange && { exchange: report.exchange }),
  };
}

type DiagnosisJson = Pick<Report, 'diagnosis' | 'userAction' | 'rules' | 'manualChecks' | 'prevention' | 'searches'>;
type VerdictJson = Pick<Report, 'proof' | 'checks' | 'editedTests' | 'before' | 'after' | 'measurement'>;

function diagnosisJson(diagnosis: Partial<Diagnosis>): DiagnosisJson {
  const {
    rootCause = null,
    userAction = null,
    rules = [],
    manualChecks = [],
    prevention = null,
    searches = [],
  } = diagnosis;
  return { diagnosis: rootCause, userAction, rules, manualChecks, prevention, searches };
}

function verdictJson(verdict: Partial<Verdict>, redact: (text: string) => string): VerdictJson {
  const { proof = null, checks = [], editedTests = [], before, after, measurement = null } = verdict;
  return { proof, checks, editedTests, before: runJson(before, redact), after: runJson(after, redact), measurement };
}

function changesJson(changed: WhatChanged): Pick<Report, keyof WhatChanged> {
  const { introducedBy = null, packageChanges = [], bisectSeconds = null } = changed;
  return { introducedBy, packageChanges, bisectSeconds };
}

interface ResultContext {
  readonly root?: string;
  readonly applied?: boolean;
}

/** The public form of a result. It often ends in a CI log or with an agent, so it holds no secret. */
export async function resultJson(result: Result, redactor: Redactor, context: ResultContext): Promise<Report> {
  const { patch, choices = [], failure } = result;
  const diff = patch && (await redactDiff(patch, redactor, failure?.message));
  const offered = choices.map(async (choice) => ({
    label: redactor.redact(choice.label),
    patch: (await redactDiff(choice.patch, redactor, failure?.message)).exact,
  }));
  const named = await Promise.all(offered);
  return {
    ...findingsJson(result, (text) => redactor.redact(text), context),
    patch: diff?.exact ?? null,
    choices: named,
    ...(diff?.exact.includes('\nGIT binary patch\n') && { readablePatch: diff.readable }),
  };
}

/** The report of a run that ended before it began. */
export function emptyJson(outcome: Outcome, reason: string): Report {
  return { ...findingsJson(emptyResult(outcome, reason), String, {}), patch: null, choices: [] };
}

function findingsJson(
  result: Result,
  redact: (text: string) => string,
  { root, applied = false }: ResultContext,
): Omit<Report, 'patch' | 'choices'> {
  const { outcome, reason, failure, usage, problem = null } = result;
  const { recording, steps = [], regressionTest } = result;
  const told = {
    outcome,
    reason,
    failure: failure && failureJson(failure),
    blocked: result.verdict?.blocked ?? result.blocked ?? [],
    behaviour: result.verdict?.behaviour ?? [],
    ...diagnosisJson(result.diagnosis ?? {}),
    ...verdictJson(result.verdict ?? {}, redact),
    ...changesJson(result),
    problem,
    values: recording?.frames ?? [],
    steps,
    regressionTest: regressionTest?.path ?? null,
  };
  return {
    ...redactDeeply(told, { redact }),
    root,
    applied,
    usage,
  };
}
