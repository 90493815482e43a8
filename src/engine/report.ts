import type { Cause, Failure, Location, RecordedFrame } from '../failures';
import type { Step } from '../protocol/steps';
import { redactDiff } from '../patch/redacted-diff';
import type { IntroducedBy, PackageChange } from '../protocol/what-changed';
import type { Access } from '../system/access';
import { redactDeeply } from '../system/redact-deeply';
import type { Redactor } from '../system/redaction';
import type { RunReport } from '../run/copy-run';
import type { BehaviourChange, Check, Proof, Verdict } from '../verify/verdict';
import { noUsage, type Outcome, type Problem, type Result, type Usage } from './events';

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

export function failureJson(failure: Failure): FailureReport {
  const { language, type, message, count, frames, test } = failure;
  const location = failure.location && { file: failure.location.file, line: failure.location.line };
  const causes = failure.causes.map((cause) => ({ type: cause.type, message: cause.message }));
  return { language, type, message, count, location, frames, causes, test };
}

/** Redacted before it is cut: half a secret would no longer be recognised. */
function runJson({ exitCode, timedOut, output, exchange }: RunReport, redactor: Redactor): RunSummary {
  return { exitCode, timedOut, output: redactor.redact(output).slice(-shownOutputLength), exchange };
}

/** The report of a run that ended before it began. Every report has these fields, in this order. */
export function emptyJson(outcome: Outcome, reason: string): Report {
  return {
    outcome,
    reason,
    failure: null,
    blocked: [],
    behaviour: [],
    diagnosis: null,
    userAction: null,
    rules: [],
    manualChecks: [],
    prevention: null,
    searches: [],
    proof: null,
    checks: [],
    editedTests: [],
    before: null,
    after: null,
    measurement: null,
    introducedBy: null,
    packageChanges: [],
    bisectSeconds: null,
    problem: null,
    values: [],
    steps: [],
    regressionTest: null,
    root: undefined,
    applied: false,
    usage: noUsage,
    patch: null,
    choices: [],
  };
}

/** Most fields have the same name in a result, its diagnosis or its verdict. Only those of a report are taken. */
function findingsOf({ patch, choices, ...result }: Result, redactor: Redactor): Report {
  const { outcome, reason, failure, diagnosis, verdict } = result;
  const found: Partial<Report> = {
    ...diagnosis,
    ...verdict,
    ...result,
    failure: failure && failureJson(failure),
    diagnosis: diagnosis?.rootCause,
    blocked: verdict?.blocked ?? result.blocked,
    before: verdict?.before && runJson(verdict.before, redactor),
    after: verdict?.after && runJson(verdict.after, redactor),
    values: result.recording?.frames,
    regressionTest: result.regressionTest?.path,
  };
  const empty = emptyJson(outcome, reason);
  const fields = (Object.keys(empty) as (keyof Report)[]).map((name) => [name, found[name]] as const);
  return { ...empty, ...redactDeeply(Object.fromEntries(fields), redactor) };
}

/** The public form of a result. It often ends in a CI log or with an agent, so it holds no secret. */
export async function resultJson(
  result: Result,
  redactor: Redactor,
  { root, applied = false }: Partial<Pick<Report, 'root' | 'applied'>>,
): Promise<Report> {
  const { patch, choices = [], failure } = result;
  const diff = patch && (await redactDiff(patch, redactor, failure?.message));
  const offered = choices.map(async (choice) => ({
    label: redactor.redact(choice.label),
    patch: (await redactDiff(choice.patch, redactor, failure?.message)).exact,
  }));
  const named = await Promise.all(offered);
  return {
    ...findingsOf(result, redactor),
    root,
    applied,
    patch: diff?.exact ?? null,
    choices: named,
    ...(diff?.exact.includes('\nGIT binary patch\n') && { readablePatch: diff.readable }),
  };
}
