import type { Choice, Diagnosis } from '../fixers/fixer';
import { describeError, type TracefixError } from '../system/errors';
import { joinDiagnoses } from './attempt';
import { emptyResult, noUsage, problemOf, type Problem, type Result } from './events';
import type { Repair } from './repair';

const noModel: Problem = {
  code: 'no-model',
  message: 'No built-in rule fixes this failure, and no model is connected.',
  nextStep: 'Connect a model, such as a local Ollama, to go further.',
};

/** Turns what an investigation found into its one result. */
export function summarize(repair: Repair): Result {
  const { told, undo } = repair.changes;
  const result = resultOf(repair, undo && !repair.kept ? [...repair.choices, undo] : repair.choices);
  return { ...result, ...told, ...(result.outcome === 'verified' && { bisectSeconds: undefined }) };
}

function resultOf(repair: Repair, choices: readonly Choice[]): Result {
  const { first: failure, firstRecording: recording, best, unpatched, problem: error } = repair;
  const hadModel = repair.context.model !== undefined;
  const settled = best && best.verdict.outcome !== 'refuted' && !best.verdict.laterFailure;
  const problem = error ? problemOf(error) : hadModel || settled || unpatched ? undefined : noModel;
  const common = { failure, recording, usage: noUsage, problem, ...(!settled && choices.length > 0 && { choices }) };
  // A step for the user is a better answer than a patch that is known not to work.
  if (best && !(best.verdict.outcome === 'refuted' && unpatched?.userAction)) {
    const { patch, verdict } = best;
    const diagnosis = unpatched?.userAction ? joinDiagnoses(best.diagnosis, unpatched) : best.diagnosis;
    return { ...common, outcome: verdict.outcome, reason: verdict.reason, diagnosis, patch, verdict };
  }
  const reason =
    noFixReason(unpatched, error, problem) ?? (hadModel ? 'The model proposed no change.' : noSureFix(choices));
  return { ...emptyResult('no-fix', reason), ...common, diagnosis: unpatched ?? null };
}

function noFixReason(
  diagnosis: Diagnosis | undefined,
  error: TracefixError | undefined,
  problem?: Problem,
): string | undefined {
  if (error) return describeError(error);
  if (diagnosis?.isActionProved) return `No code change is needed. ${diagnosis.userAction}`;
  if (diagnosis?.userAction) return `The cause may lie outside the code. ${diagnosis.userAction}`;
  return problem && `${problem.message} ${problem.nextStep}`;
}

function noSureFix(choices: readonly Choice[]): string {
  if (choices.length === 0) return `No built-in rule is sure of a fix. ${noModel.nextStep}`;
  return 'More than one fix is possible, and only you know which is right. Pick one of the choices, or connect a model.';
}
