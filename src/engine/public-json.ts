import type { Result } from './events';
import type { Failure } from '../failures';
import { formatDiff } from '../patch';
import { redactDeeply } from '../system/redact-deeply';
import type { RunReport } from '../verify/verdict';

const shownOutputLength = 8000;

export function failureJson({ language, type, message, count, location, frames, causes, test }: Failure): object {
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

function runJson(report: RunReport | undefined): object | null {
  if (!report) return null;
  return { exitCode: report.exitCode, timedOut: report.timedOut, output: report.output.slice(-shownOutputLength) };
}

interface ResultContext {
  readonly root?: string;
  readonly applied?: boolean;
  readonly redact?: (text: string) => string;
}

/** The public form of a result. It often ends in a CI log, so all but the patch, which must apply, is redacted. */
export function resultJson(result: Result, { root, applied = false, redact = String }: ResultContext = {}): object {
  const { outcome, reason, failure, diagnosis, patch, verdict, usage, problem } = result;
  const { recording, steps = [], choices = [], regressionTest } = result;
  const told = {
    outcome,
    reason,
    failure: failure && failureJson(failure),
    diagnosis: diagnosis?.rootCause ?? null,
    userAction: diagnosis?.userAction ?? null,
    manualChecks: diagnosis?.manualChecks ?? [],
    checks: verdict?.checks ?? [],
    editedTests: verdict?.editedTests ?? [],
    before: runJson(verdict?.before),
    after: runJson(verdict?.after),
    problem: problem ?? null,
    prevention: diagnosis?.prevention ?? null,
    searches: diagnosis?.searches ?? [],
    values: recording?.frames ?? [],
    steps,
    measurement: verdict?.measurement ?? null,
    regressionTest: regressionTest?.path ?? null,
  };
  return {
    ...redactDeeply(told, { redact }),
    patch: patch && formatDiff(patch),
    choices: choices.map((choice) => ({ label: redact(choice.label), patch: formatDiff(choice.patch) })),
    root,
    applied,
    usage,
  };
}
