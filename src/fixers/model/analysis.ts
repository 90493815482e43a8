import * as z from 'zod';
import type { Diagnosis } from '../fixer';
import { hasKey, jsonValues, withoutThoughts } from './reply-text';
import { replySchema } from './schema';
import { UnusableReply, validate } from './unusable';

export interface Analysis {
  readonly diagnosis: Diagnosis;
  readonly filesToRead: readonly string[];
  /** The model says that it is guessing. */
  readonly unsure: boolean;
}

export const noCause = 'The model gave no cause.';

export const analysisSchema = replySchema({
  rootCause: z.string(),
  confidence: z.enum(['high', 'medium', 'low']),
  // Small models fill userAction whatever the case, so it cannot be what decides.
  fixIn: z.enum(['code', 'environment']),
  userAction: z.string(),
  manualChecks: z.array(z.string()).max(3),
  filesToRead: z.array(z.string()).max(3),
});

export const texts = z
  .union([z.array(z.string()), z.string().transform((text) => [text])])
  .catch([])
  .transform((list) => [...new Set(list.map((text) => text.trim()).filter(Boolean))].slice(0, 5));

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
  const needsNoPatch = userAction && (fixIn ?? 'environment') === 'environment';
  return {
    diagnosis: {
      rootCause: rootCause || noCause,
      manualChecks,
      ...(needsNoPatch && { userAction }),
    },
    filesToRead,
    unsure: confidence === 'low',
  };
}
