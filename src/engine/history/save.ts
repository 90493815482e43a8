import { redactDiff } from '../../patch/redacted-diff';
import { describeCommand, type Command } from '../../system/recipe';
import { redactDeeply } from '../../system/redact-deeply';
import type { Redactor } from '../../system/redaction';
import type { RunReport } from '../../run/copy-run';
import { noUsage, type Result } from '../events';
import { addUsage } from '../events';
import type { InvestigationRequest } from '../request';
import { redactorFor } from '../redactor';
import type { SavedInvestigation } from './record';
import { newId, writeRecord } from './store';

export interface SaveOptions extends Pick<SavedInvestigation, 'label' | 'startedBy' | 'standing' | 'isInterrupted'> {
  /** As for `Ports.secrets`. */
  readonly secrets?: readonly string[];
  /** The record that this result continues, and replaces. */
  readonly earlier?: SavedInvestigation;
}

const keptOutputLength = 8_000;

/** A word is a secret because of the one before it, as after `--password`, so they are read as one line. */
function redactCommand(command: Command, redactor: Redactor): Command {
  const line = redactor.redact(describeCommand(command));
  return line === describeCommand(command) ? command : { kind: 'shell', line };
}

function findingsOf(record: SavedInvestigation): Partial<SavedInvestigation> {
  const { outcome, reason, diagnosis, diff, checks, output, regressionTest } = record;
  return { outcome, reason, diagnosis, diff, checks, output, regressionTest };
}

/** Stores a result, redacted. Throws a TracefixError if it cannot be written. */
export async function saveInvestigation(
  request: Pick<InvestigationRequest, 'project' | 'recipe' | 'failure' | 'origin' | 'cwd' | 'env' | 'testEnvironment'>,
  result: Result,
  { secrets, earlier, label, startedBy, standing, isInterrupted }: SaveOptions = {},
): Promise<SavedInvestigation> {
  const { project, recipe, origin = 'output' } = request;
  const { outcome, reason, diagnosis, patch, verdict, recording, steps = earlier?.steps ?? [] } = result;
  const env = { ...request.env, ...request.testEnvironment?.env, ...recipe?.env };
  const redactor = await redactorFor({ root: project.root, env }, secrets);
  const tail = (run: RunReport | undefined): string | undefined =>
    run && redactor.redact(run.output).slice(-keptOutputLength);
  const diff = patch && (await redactDiff(patch, redactor, request.failure.message)).readable;
  const told = {
    failure: request.failure,
    label: label ?? earlier?.label,
    startedBy: startedBy ?? earlier?.startedBy,
    recipe: recipe
      ? { command: redactCommand(recipe.command, redactor), cwd: recipe.cwd, interpreter: recipe.interpreter }
      : (earlier?.recipe ?? null),
    regressionTest: result.regressionTest,
    reason,
    diagnosis,
    steps,
  };
  const now = new Date().toISOString();
  const record: SavedInvestigation = {
    version: 1,
    id: earlier?.id ?? newId(),
    root: project.root,
    createdAt: earlier?.createdAt ?? now,
    updatedAt: now,
    origin,
    cwd: request.cwd ?? recipe?.cwd ?? null,
    standing,
    isInterrupted,
    outcome,
    ...redactDeeply(told, redactor),
    diff,
    checks: (verdict?.checks ?? []).map((check) => ({ ...check, detail: redactor.redact(check.detail) })),
    output: { before: tail(verdict?.before), after: tail(verdict?.after) },
    recording: recording ?? earlier?.recording,
    conversation: earlier?.conversation ?? [],
    usage: addUsage(earlier?.usage ?? noUsage, result.usage),
  };
  // Going on and coming to nothing, as when the model cannot be reached, must not cost the user what they had.
  const hasNothing = !patch && !diagnosis?.userAction && (Boolean(earlier?.diff) || !diagnosis);
  const kept =
    earlier && hasNothing && (earlier.diff ?? earlier.diagnosis) ? { ...record, ...findingsOf(earlier) } : record;
  await writeRecord(kept);
  return kept;
}
