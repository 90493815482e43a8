import type { Failure } from '../failures';
import type { Diagnosis } from '../fixers/fixer';
import { describeError, type TracefixError } from '../system/errors';
import { joinDiagnoses, type Attempt } from './attempts';
import { emptyResult, noUsage, type Problem, type Result, type Usage } from './events';

interface Findings {
  readonly failure: Failure;
  readonly best: Attempt | undefined;
  /** A diagnosis that no patch came with. */
  readonly unpatched: Diagnosis | undefined;
  /** Undefined when there was no model. */
  readonly usage: Usage | undefined;
  readonly problem: TracefixError | undefined;
}

const noModel: Problem = {
  code: 'no-model',
  message: 'No built-in rule fixes this failure, and no model is connected.',
  nextStep: 'Connect Ollama or an OpenAI-compatible server to go further.',
};

export function problemOf({ code, message, nextStep }: TracefixError): Problem {
  return { code, message, nextStep };
}

/** Turns what an investigation found into its one result. */
export function summarize({ failure, best, unpatched, usage, problem: error }: Findings): Result {
  const settled = best && best.verdict.outcome !== 'refuted' && !best.verdict.laterFailure;
  const problem = error ? problemOf(error) : usage || settled || unpatched ? undefined : noModel;
  const common = { failure, usage: usage ?? noUsage, problem };
  // A step for the user is a better answer than a patch that is known not to work.
  if (best && !(best.verdict.outcome === 'refuted' && unpatched?.userAction)) {
    const { patch, verdict } = best;
    const diagnosis = unpatched?.userAction ? joinDiagnoses(best.diagnosis, unpatched) : best.diagnosis;
    return { ...common, outcome: verdict.outcome, reason: verdict.reason, diagnosis, patch, verdict };
  }
  return { ...emptyResult('no-fix', noFixReason(unpatched, error, problem)), ...common, diagnosis: unpatched ?? null };
}

function noFixReason(diagnosis: Diagnosis | undefined, error: TracefixError | undefined, problem?: Problem): string {
  if (error) return describeError(error);
  if (diagnosis?.userAction) return `No code change is needed. ${diagnosis.userAction}`;
  return problem ? `${problem.message} ${problem.nextStep}` : 'The model proposed no change.';
}
