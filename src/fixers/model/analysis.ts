import * as z from 'zod';
import type { Diagnosis } from '../fixer';
import { hasEditBlocks } from './edit-blocks';
import { editKeys } from './edits';
import { hasKey, jsonValues, withoutThoughts } from './reply-text';
import { replySchema, texts } from './schema';
import { UnusableReply, validate } from './unusable';

export interface Analysis {
  readonly diagnosis: Diagnosis;
  readonly filesToRead: readonly string[];
  /** The model says that it is guessing. */
  readonly unsure: boolean;
  /** The whole reply, if it holds the fix too. */
  readonly replyWithEdits?: string;
}

export const noCause = 'The model gave no cause.';

const analysisKeys = {
  rootCause: z.string(),
  confidence: z.enum(['high', 'medium', 'low']),
  // Small models fill userAction whatever the case, so it cannot be what decides.
  fixIn: z.enum(['code', 'environment']),
  userAction: z.string(),
  manualChecks: z.array(z.string()).max(3),
  filesToRead: z.array(z.string()).max(3),
};

export const analysisSchema = replySchema(analysisKeys);

/** `files` are those that the model is shown. */
export function analysisAndEditsSchema(files: readonly string[]): Record<string, unknown> {
  return replySchema({ ...analysisKeys, ...editKeys(files) });
}

/** What is accepted, from servers that enforce nothing too. */
const analysisShape = z.object({
  rootCause: z.string().trim(),
  confidence: z.string().toLowerCase().catch('high'),
  fixIn: z.string().toLowerCase().nullish(),
  userAction: z.string().trim().nullish(),
  manualChecks: texts,
  filesToRead: texts,
});

/** The reply's last JSON object that has a root cause, not yet validated. */
export function diagnosisIn(reply: string): unknown {
  const value = jsonValues(withoutThoughts(reply))?.findLast((candidate) => hasKey(candidate, 'rootCause'));
  if (!value) throw new UnusableReply('malformed', 'It holds no valid JSON object with the key "rootCause".');
  return value;
}

export function readAnalysis(reply: string): Analysis {
  const value = diagnosisIn(reply);
  const { rootCause, confidence, fixIn, userAction, manualChecks, filesToRead } = validate(analysisShape, value);
  if (fixIn === 'environment' && !userAction) {
    throw new UnusableReply('malformed', 'It blames the environment, and its "userAction" gives no step to take.');
  }
  const hasEdits =
    (hasKey(value, 'edits') && Array.isArray(value.edits) && value.edits.length > 0) || hasEditBlocks(reply);
  const needsNoPatch = userAction && (fixIn ?? 'environment') === 'environment';
  return {
    diagnosis: {
      rootCause: rootCause || noCause,
      manualChecks,
      ...(needsNoPatch && { userAction }),
    },
    filesToRead,
    unsure: confidence === 'low',
    ...(hasEdits && { replyWithEdits: reply }),
  };
}
