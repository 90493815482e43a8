import { redactDiff } from '../../patch/redacted-diff';
import { describeCommand, type Command } from '../../system/recipe';
import { redactDeeply } from '../../system/redact-deeply';
import type { Redactor } from '../../system/redaction';
import type { RunReport } from '../../run/copy-run';
import { addUsage, type Result } from '../events';
import type { InvestigationRequest } from '../request';
import { redactorFor, type ProgramSecrets } from '../redactor';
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

type SavedRequest = ProgramSecrets & Pick<InvestigationRequest, 'project' | 'recipe' | 'failure' | 'origin' | 'cwd'>;

async function recordOf(
  request: SavedRequest,
  result: Result,
  { label, startedBy, standing, isInterrupted }: SaveOptions,
  redactor: Redactor,
): Promise<SavedInvestigation> {
  const { project, recipe, failure, origin = 'output' } = request;
  const { outcome, reason, diagnosis, patch, verdict, regressionTest, steps = [], recording, usage } = result;
  const tail = (run: RunReport | undefined): string | undefined =>
    run && redactor.redact(run.output).slice(-keptOutputLength);
  const saved = recipe && {
    command: redactCommand(recipe.command, redactor),
    cwd: recipe.cwd,
    interpreter: recipe.interpreter,
    // The request itself may hold credentials anywhere, and is not kept.
    ...(recipe.replay && { isServer: true }),
  };
  const now = new Date().toISOString();
  return {
    version: 1,
    id: newId(),
    root: project.root,
    createdAt: now,
    updatedAt: now,
    origin,
    cwd: request.cwd ?? recipe?.cwd ?? null,
    standing,
    isInterrupted,
    outcome,
    proof: verdict?.proof ?? null,
    ...redactDeeply({ failure, label, startedBy, recipe: saved, regressionTest, reason, diagnosis, steps }, redactor),
    diff: patch && (await redactDiff(patch, redactor, failure.message)).readable,
    checks: (verdict?.checks ?? []).map((check) => ({ ...check, detail: redactor.redact(check.detail) })),
    behaviour: verdict?.behaviour && redactDeeply(verdict.behaviour, redactor),
    output: { before: tail(verdict?.before), after: tail(verdict?.after) },
    introducedBy: result.introducedBy,
    packageChanges: result.packageChanges,
    recording,
    conversation: [],
    usage,
  };
}

function continuing(earlier: SavedInvestigation, record: SavedInvestigation): SavedInvestigation {
  const { id, createdAt, conversation, outcome, reason, diagnosis, diff, checks, output, regressionTest } = earlier;
  const findings = { outcome, reason, proof: earlier.proof, diagnosis, diff, checks, output, regressionTest };
  // Going on and coming to nothing, as when the model cannot be reached, must not cost the user what they had.
  const hasNothing = record.diff === null && !record.diagnosis?.userAction && (Boolean(diff) || !record.diagnosis);
  // Nor must trying the same patch where it cannot be run.
  const wasRun = record.checks.some(({ name, status }) => name === 'passes' && status !== 'skipped');
  const knowsLess = outcome === 'verified' && record.diff === diff && !wasRun;
  const isKept = (hasNothing || knowsLess) && (diff ?? diagnosis);
  return {
    ...record,
    id,
    createdAt,
    conversation,
    label: record.label ?? earlier.label,
    startedBy: record.startedBy ?? earlier.startedBy,
    recipe: record.recipe ?? earlier.recipe,
    recording: record.recording ?? earlier.recording,
    introducedBy: record.introducedBy ?? earlier.introducedBy,
    packageChanges: record.packageChanges ?? earlier.packageChanges,
    usage: addUsage(earlier.usage, record.usage),
    ...(isKept && findings),
    behaviour: (isKept ? earlier : record).behaviour,
  };
}

/** Stores a result, redacted. Throws a TracefixError if it cannot be written. */
export async function saveInvestigation(
  request: SavedRequest,
  result: Result,
  { secrets, earlier, ...options }: SaveOptions = {},
): Promise<SavedInvestigation> {
  const redactor = await redactorFor({ ...request, root: request.project.root }, secrets);
  const fresh = await recordOf(request, { ...result, steps: result.steps ?? earlier?.steps }, options, redactor);
  const record = earlier ? continuing(earlier, fresh) : fresh;
  await writeRecord(record);
  return record;
}
