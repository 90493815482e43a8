import * as z from 'zod';
import type { Failure, RecordedValue, Recording } from '../../failures';
import type { Diagnosis } from '../../fixers/fixer';
import { confidences, stepKinds, type Step } from '../../fixers/investigator/steps';
import type { WhatChanged } from '../../protocol/what-changed';
import type { Standing } from '../../protocol/wording';
import type { Recipe } from '../../system/recipe';
import type { BehaviourChange, Check, Proof } from '../../verify/verdict';
import type { Outcome, Result, Usage } from '../events';
import type { FailureOrigin } from '../../verify/settle-goal';

export const recordVersion = 1;

export interface Exchange {
  readonly question: string;
  /** Markdown, from a model. */
  readonly answer: string;
}

/** The launch configuration or task that gave a run its variables. They may be secrets, so they are read from it again. */
export interface StartedBy {
  readonly kind: 'launch' | 'task';
  readonly name: string;
  readonly envFile?: string;
}

/** An investigation as it is stored. All of its text is redacted. */
export interface SavedInvestigation extends Omit<WhatChanged, 'bisectSeconds'> {
  readonly version: typeof recordVersion;
  readonly id: string;
  readonly root: string;
  /** ISO 8601. */
  readonly createdAt: string;
  readonly updatedAt: string;
  readonly failure: Failure;
  readonly origin: FailureOrigin;
  /** Where relative paths in the failure start. */
  readonly cwd: string | null;
  /** Where the host saw the failure, in its own words. */
  readonly label?: string;
  /** A stored command is no permission to run it, and may hold a redaction marker. */
  readonly recipe: (Pick<Recipe, 'command' | 'cwd' | 'interpreter'> & { readonly isServer?: boolean }) | null;
  readonly startedBy?: StartedBy;
  /** What had become of the patch when it was saved. `standingOf` also reads the files. */
  readonly standing?: Standing;
  /** The last work on it had not ended. */
  readonly isInterrupted?: boolean;
  readonly outcome: Outcome;
  readonly reason: string;
  /** Absent from a record of 0.1.0. */
  readonly proof?: Proof | null;
  readonly diagnosis: Diagnosis | null;
  readonly diff: string | null;
  readonly checks: readonly Check[];
  readonly behaviour?: readonly BehaviourChange[];
  /** The end of what the command printed on the copy. */
  readonly output: { readonly before?: string; readonly after?: string };
  readonly recording?: Recording;
  readonly regressionTest?: Result['regressionTest'];
  readonly steps: readonly Step[];
  readonly conversation: readonly Exchange[];
  readonly usage: Usage;
}

const text = z.string();
const texts = z.array(text);
const location = z.object({ file: text, line: z.number(), column: z.number().optional() });
const frames = z.array(location.extend({ function: text.optional(), source: text.optional(), library: z.boolean() }));
const languages = 'python javascript java go rust c cpp csharp ruby php swift unknown'.split(
  ' ',
) as Failure['language'][];

const failure = z.object({
  language: z.enum(languages),
  type: text.nullable(),
  message: text,
  count: z.number(),
  location: location.nullable(),
  frames,
  causes: z.array(z.object({ type: text.nullable(), message: text, frames })),
  test: text.optional(),
  text,
});

const value: z.ZodType<RecordedValue> = z.looseObject({
  name: text,
  type: text,
  preview: text,
  keys: texts.optional(),
  attributes: texts.optional(),
  shape: z.array(z.number()).optional(),
  columns: texts.optional(),
  dtypes: texts.optional(),
  children: z.array(z.lazy(() => value)).optional(),
  cut: z.boolean().optional(),
});

const recording = z.looseObject({
  type: text.nullable(),
  message: text,
  test: text.optional(),
  frames: z.array(z.looseObject({ path: text, line: z.number(), function: text, variables: z.array(value) })),
  sources: z.record(text, text),
});

const step = z.object({
  number: z.number(),
  kind: z.enum(stepKinds),
  title: text,
  detail: text,
  places: z.array(z.object({ path: text, line: z.number().optional() })),
  methods: texts.optional(),
  hypothesis: text.optional(),
  confidence: z.enum(confidences).optional(),
  withdrawn: z.boolean().optional(),
});

const diagnosis = z.object({
  rootCause: text,
  userAction: text.optional(),
  rules: texts.optional(),
  manualChecks: texts,
  prevention: text.optional(),
  searches: texts.optional(),
});

const command = z.union([
  z.object({ kind: z.literal('argv'), argv: texts }),
  z.object({ kind: z.literal('shell'), line: text, shell: text.optional() }),
]);

const check = z.object({
  name: z.enum(['reproduced', 'passes', 'ran-the-patch', 'nothing-else-broke', 'not-masked']),
  status: z.enum(['passed', 'failed', 'doubt', 'skipped']),
  detail: text,
  nothingToCheck: z.boolean().optional(),
  detectors: texts.optional(),
});

const origin = z.object({ commit: text.nullable(), subject: text });
const packageChange = origin.extend({
  package: text,
  from: text,
  to: text,
  file: text,
  installed: text.nullable(),
  deprecation: text.nullable(),
});

export const recordSchema: z.ZodType<SavedInvestigation> = z.object({
  version: z.literal(recordVersion),
  id: text,
  root: text,
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
  failure,
  origin: z.enum(['output', 'diagnostic', 'exit', 'description']),
  cwd: text.nullable(),
  label: text.optional(),
  recipe: z.object({ command, cwd: text, interpreter: text.optional(), isServer: z.boolean().optional() }).nullable(),
  startedBy: z.object({ kind: z.enum(['launch', 'task']), name: text, envFile: text.optional() }).optional(),
  standing: z.enum(['undecided', 'accepted', 'rejected', 'stale']).optional(),
  isInterrupted: z.boolean().optional(),
  outcome: z.enum(['verified', 'refuted', 'unverified', 'no-fix', 'no-failure']),
  reason: text,
  proof: z.enum(['tests', 'run']).nullable().optional(),
  diagnosis: diagnosis.nullable(),
  diff: text.nullable(),
  introducedBy: origin.extend({ files: texts, diff: text }).optional(),
  packageChanges: z.array(packageChange).optional(),
  checks: z.array(check),
  behaviour: z.array(z.object({ call: text, before: text, after: text })).optional(),
  output: z.object({ before: text.optional(), after: text.optional() }),
  recording: recording.optional(),
  regressionTest: z.object({ path: text, command, cwd: text, isConfirmed: z.boolean().optional() }).optional(),
  steps: z.array(step),
  conversation: z.array(z.object({ question: text, answer: text })),
  usage: z.object({
    modelCalls: z.number(),
    inputTokens: z.number(),
    outputTokens: z.number(),
    cost: z.number().optional(),
  }),
});
