import type { Result } from '../engine/events';
import type { SavedInvestigation } from '../engine/history';
import { saveInvestigation } from '../engine/history/save';
import { investigate, type InvestigationRequest } from '../engine/investigate';
import { resultJson } from '../engine/public-json';
import { redactorFor } from '../engine/session';
import { problemOf } from '../engine/summary';
import type { Failure } from '../failures';
import { applyPatch } from '../patch';
import { TracefixError, describeError } from '../system/errors';
import type { Job } from './job';
import { printJson } from './json';
import { exitStatus } from './options';
import { pickChoice } from './prompts';
import { printProgress, renderResult } from './render';
import { canPrompt, colorsFor, confirm, plain } from './terminal';

export interface Handover {
  readonly applied: boolean;
  /** Set when something besides the failure decides the exit status. */
  readonly status?: number;
}

/** Prints the result, and applies its patch if the user asks. */
export async function handOver(job: Job, result: Result, offerApply: boolean, id?: string): Promise<Handover> {
  const { options, trial, ports, signal } = job;
  const { patch, outcome } = result;
  if (!options.json) process.stdout.write(renderResult(result, colorsFor(process.stdout)));
  const asks = offerApply && !options.apply && !options.json && canPrompt() && outcome !== 'refuted';
  const wanted =
    patch && (asks ? await confirm(`\nApply this ${outcome} patch?`, signal) : options.apply && outcome === 'verified');

  let { problem } = result;
  let applied = false;
  let status: number | undefined = problem?.code.startsWith('config-') && !patch ? exitStatus.refused : undefined;
  try {
    if (wanted) await applyPatch(trial.project, patch);
    applied = wanted === true;
  } catch (error) {
    if (!(error instanceof TracefixError)) throw error;
    process.stderr.write(`tracefix: ${plain(describeError(error))}\n`);
    problem = problemOf(error);
    status = exitStatus.failureRemains;
  }

  if (options.json) {
    const { root } = trial.project;
    const redactor = await redactorFor({ root }, ports.secrets);
    const redact = (text: string): string => redactor.redact(text);
    printJson({ ...resultJson({ ...result, problem }, { root, applied, redact }), id });
  } else if (patch && applied) {
    process.stdout.write(`Applied to ${plain(patch.changes.map((change) => change.path).join(', '))}.\n`);
  } else if (patch) {
    const hint = outcome === 'verified' && !asks && !options.apply ? ' Pass --apply to write the patch.' : '';
    process.stdout.write(`No file was changed.${hint}\n`);
  }
  return { applied, status };
}

interface Start {
  /** What the result answers, where that is more than the job and the result's failure. */
  readonly request?: InvestigationRequest;
  readonly earlier?: SavedInvestigation;
}

/** On a terminal, lets the user pick among fixes that the rules would not choose between. */
async function settleChoices(job: Job, request: InvestigationRequest, result: Result): Promise<Result> {
  const { choices = [], diagnosis } = result;
  if (choices.length === 0 || job.options.json || !canPrompt()) return result;
  process.stdout.write(renderResult(result, colorsFor(process.stdout)));
  const choice = await pickChoice(choices, job.signal);
  if (!choice) return { ...result, choices: [] };
  const proposal = { patch: choice.patch, diagnosis: { manualChecks: [], ...diagnosis, rootCause: choice.label } };
  return investigate({ ...request, proposal }, job.ports, job.signal);
}

/** A result is still worth having when it cannot be stored. */
async function save(
  job: Job,
  request: InvestigationRequest,
  result: Result,
  earlier?: SavedInvestigation,
): Promise<string | undefined> {
  try {
    return (await saveInvestigation(request, result, { secrets: job.ports.secrets, earlier })).id;
  } catch (error) {
    if (!(error instanceof TracefixError)) throw error;
    printProgress({ kind: 'progress', message: describeError(error) });
    return undefined;
  }
}

/** Hands over the result of `run` or `fix`. They succeed only by leaving the command passing. */
export async function finishRepair(job: Job, first: Result, start: Start = {}): Promise<number> {
  const request = start.request ?? (first.failure && { ...job.trial, failure: first.failure });
  const result = request ? await settleChoices(job, request, first) : first;
  const id = request && !job.options.unsaved ? await save(job, request, result, start.earlier) : undefined;
  const { applied, status } = await handOver(job, result, true, id);
  const { before, after } = result.verdict ?? {};
  // A pipe can hide failing tests from the status. An old error that the program logs and survives is no failure.
  const isSurvived = ({ test }: Failure): boolean => test === undefined && before?.exitCode !== 0;
  const passes = after?.exitCode === 0 && after.failures.every(isSurvived);
  return (
    status ?? (result.outcome === 'no-failure' || (applied && passes) ? exitStatus.done : exitStatus.failureRemains)
  );
}
