import {
  addUsage,
  unfinishedResult,
  type EngineEvent,
  type Result,
  type SavedInvestigation,
  type InvestigationRequest,
} from '../engine/api';
import { saveInvestigation } from '../engine/api/history';
import { investigate, investigateWith, warmUpFor } from '../engine/api/investigate';
import type { Failure } from '../failures';
import { describeBisectOffer } from '../protocol/what-changed';
import { assertExpected, describeError } from '../system/errors';
import { handOver } from './handover';
import type { CommandJob } from './job';
import { exitStatus } from './options';
import { tell } from './progress';
import { pickChoice } from './prompts';
import { renderResult } from './render';
import { canPrompt, colorsFor, confirm, print } from './terminal';

/** Investigates, saves what was found and hands it over. `earlier` is the record that this goes on from. */
export async function repair(
  job: CommandJob,
  request: InvestigationRequest,
  earlier?: SavedInvestigation,
): Promise<number> {
  let soFar = unfinishedResult();
  const emit = (event: EngineEvent): void => {
    if (event.kind === 'timeline') soFar = { ...soFar, steps: event.steps };
    else if (event.kind === 'usage') soFar = { ...soFar, usage: event.usage };
    else if (event.kind === 'recorded') soFar = { ...soFar, recording: event.recording };
    job.ports.emit?.(event);
  };
  const watched = { ...job, ports: { ...job.ports, emit, onRunStart: warmUpFor(request) } };
  let result: Result;
  try {
    const found = await offerBisect(watched, request, await investigateFor(watched, request));
    result = await settleChoices(watched, request, found);
  } catch (error) {
    // Steps cost time and tokens, so Ctrl+C must not lose them.
    const id = job.signal.aborted && soFar.steps ? await save(job, request, soFar, earlier) : undefined;
    const message = `The steps so far are saved. To continue: tracefix history continue ${id} -- COMMAND`;
    if (id) tell(message);
    throw error;
  }
  return finishRepair(job, result, await save(job, request, result, earlier));
}

/** On a terminal, offers the search of the history that was too slow to make unasked. */
async function offerBisect(job: CommandJob, request: InvestigationRequest, result: Result): Promise<Result> {
  const { bisectSeconds, ...found } = result;
  if (!bisectSeconds || job.options.json || !canPrompt()) return result;
  if (!(await confirm(`\n${describeBisectOffer(bisectSeconds)} Look for it?`, job.signal))) return found;
  const again = await investigateFor(job, { ...request, bisect: true });
  return { ...again, usage: addUsage(result.usage, again.usage) };
}

/** On a terminal, lets the user pick among fixes that the rules would not choose between. */
async function settleChoices(job: CommandJob, request: InvestigationRequest, result: Result): Promise<Result> {
  const { choices = [], diagnosis } = result;
  if (choices.length === 0 || job.options.json || !canPrompt()) return result;
  print(renderResult(result, colorsFor(process.stdout), { root: request.project.root }));
  const choice = await pickChoice(choices, job.signal);
  if (!choice) return { ...result, choices: [] };
  const proposal = { patch: choice.patch, diagnosis: { manualChecks: [], ...diagnosis, rootCause: choice.label } };
  const { introducedBy, packageChanges } = result;
  const tried = await investigateFor(job, { ...request, proposal, introducedBy, bisect: false });
  return { ...tried, introducedBy, packageChanges, usage: addUsage(result.usage, tried.usage) };
}

function investigateFor({ verifier, ports, signal }: CommandJob, request: InvestigationRequest): Promise<Result> {
  return verifier ? investigateWith(verifier, request, ports, signal) : investigate(request, ports, signal);
}

/** Gives the record's id. A result is still worth having when it cannot be stored. */
async function save(
  job: CommandJob,
  request: InvestigationRequest,
  result: Result,
  earlier?: SavedInvestigation,
): Promise<string | undefined> {
  if (job.options.isTemporary) return undefined;
  try {
    return (await saveInvestigation(request, result, { secrets: job.ports.secrets, earlier })).id;
  } catch (error) {
    assertExpected(error);
    tell(describeError(error));
    return undefined;
  }
}

/** Hands over a result and gives the exit status. A repair succeeds only by leaving the command passing. */
export async function finishRepair(job: CommandJob, result: Result, id?: string): Promise<number> {
  const { applied, status } = await handOver(job, result, 'offered', id);
  const { before, after } = result.verdict ?? {};
  // A pipe can hide failing tests from the status. An old error that the program logs and survives is no failure.
  const isSurvived = ({ test }: Failure): boolean => test === undefined && before?.exitCode !== 0;
  const passes = after?.exitCode === 0 && after.failures.every(isSurvived);
  return (
    status ?? (result.outcome === 'no-failure' || (applied && passes) ? exitStatus.done : exitStatus.failureRemains)
  );
}
