import * as z from 'zod';
import { languageNames } from '../../languages/names';
import type { Failure, RecordedValue, Recording } from '../../failures';
import type { Diagnosis } from '../../fixers/fixer';
import { confidences, stepKinds, type Step } from '../../protocol/steps';
import type { IntroducedBy, PackageChange } from '../../protocol/what-changed';
import type { Command } from '../../system/recipe';
import { checkNames, type Check } from '../../verify/verdict';

export const recordVersion = 1;

const text = z.string();
const texts = z.array(text);
const arrayOf = <Item>(item: z.ZodType<Item>): z.ZodType<readonly Item[]> => z.array(item);
const location = z.object({ file: text, line: z.number(), column: z.number().optional() });
const frames = z.array(location.extend({ function: text.optional(), source: text.optional(), library: z.boolean() }));

const failure: z.ZodType<Failure> = z.object({
  language: z.enum(languageNames),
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

const recording: z.ZodType<Recording> = z.looseObject({
  type: text.nullable(),
  message: text,
  test: text.optional(),
  frames: z.array(z.looseObject({ path: text, line: z.number(), function: text, variables: z.array(value) })),
  sources: z.record(text, text),
});

const step: z.ZodType<Step> = z.object({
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

const diagnosis: z.ZodType<Diagnosis> = z.object({
  rootCause: text,
  userAction: text.optional(),
  rules: texts.optional(),
  manualChecks: texts,
  prevention: text.optional(),
  searches: texts.optional(),
});

const command: z.ZodType<Command> = z.union([
  z.object({ kind: z.literal('argv'), argv: texts }),
  z.object({ kind: z.literal('shell'), line: text, shell: text.optional() }),
]);

const check: z.ZodType<Check> = z.object({
  name: z.enum(checkNames),
  status: z.enum(['passed', 'failed', 'doubt', 'skipped']),
  detail: text,
  nothingToCheck: z.boolean().optional(),
  detectors: texts.optional(),
});

const origin = z.object({ commit: text.nullable(), subject: text });
const introducedBy: z.ZodType<IntroducedBy> = origin.extend({ files: texts, diff: text });
const packageChange: z.ZodType<PackageChange> = origin.extend({
  package: text,
  from: text,
  to: text,
  file: text,
  installed: text.nullable(),
  deprecation: text.nullable(),
});

/** The launch configuration or task that gave a run its variables. They may be secrets, so they are read from it again. */
const startedBy = z.object({ kind: z.enum(['launch', 'task']), name: text, envFile: text.optional() });
export type StartedBy = Readonly<z.infer<typeof startedBy>>;

/** An investigation as it is stored. All of its text is redacted. */
export type SavedInvestigation = Readonly<z.infer<typeof recordSchema>>;

export const recordSchema = z.object({
  version: z.literal(recordVersion),
  id: text,
  root: text,
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
  failure,
  origin: z.enum(['output', 'diagnostic', 'exit', 'description']),
  /** Where relative paths in the failure start. */
  cwd: text.nullable(),
  /** Where the host saw the failure, in its own words. */
  label: text.optional(),
  /** A stored command is no permission to run it, and may hold a redaction marker. */
  recipe: z.object({ command, cwd: text, interpreter: text.optional(), isServer: z.boolean().optional() }).nullable(),
  startedBy: startedBy.optional(),
  /** What had become of the patch when it was saved. `standingOf` also reads the files. */
  standing: z.enum(['undecided', 'accepted', 'rejected', 'stale']).optional(),
  /** The last work on it had not ended. */
  isInterrupted: z.boolean().optional(),
  outcome: z.enum(['verified', 'refuted', 'unverified', 'no-fix', 'no-failure']),
  reason: text,
  /** Absent from a record of 0.1.0. */
  proof: z.enum(['tests', 'run']).nullable().optional(),
  diagnosis: diagnosis.nullable(),
  diff: text.nullable(),
  introducedBy: introducedBy.optional(),
  packageChanges: arrayOf(packageChange).optional(),
  checks: arrayOf(check),
  behaviour: arrayOf(z.object({ call: text, before: text, after: text })).optional(),
  /** The end of what the command printed on the copy. */
  output: z.object({ before: text.optional(), after: text.optional() }),
  recording: recording.optional(),
  regressionTest: z.object({ path: text, command, cwd: text, isConfirmed: z.boolean().optional() }).optional(),
  steps: arrayOf(step),
  /** Each answer is Markdown, from a model. */
  conversation: arrayOf(z.object({ question: text, answer: text })),
  usage: z.object({
    modelCalls: z.number(),
    inputTokens: z.number(),
    outputTokens: z.number(),
    cost: z.number().optional(),
  }),
});
