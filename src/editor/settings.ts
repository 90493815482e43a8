import * as vscode from 'vscode';
import * as z from 'zod';
import { type ModelSettings, modelSettingShapes as shapes } from '../connection/model-settings';
import { type EditorProviderName, editorProviderNames } from '../providers/names';
import { TracefixError } from '../system/errors';
import { limits } from '../system/limits';

const text = z.string().trim();
const seconds = z.number().positive().max(86_400);

const provider = z.enum(editorProviderNames);
/** The manifest's way to say that there is none: empty text, null or an empty object. */
const orNone = <Shape extends z.ZodType>(shape: Shape): z.ZodType<z.infer<Shape> | undefined> =>
  z.preprocess((value) => (['""', 'null', '{}'].includes(JSON.stringify(value)) ? undefined : value), shape.optional());

// The manifest gives these the machine scope, so that a repository can neither choose an endpoint nor spend money.
const modelSchemas = {
  provider: provider.default('none'),
  baseUrl: text.default(''),
  model: text.default(''),
  effort: orNone(shapes.effort),
  temperature: orNone(shapes.temperature),
  contextTokens: orNone(shapes.contextTokens),
  price: orNone(shapes.price),
  expertProvider: orNone(provider),
  expertBaseUrl: text.default(''),
  expertModel: text.default(''),
  expertEffort: orNone(shapes.expertEffort),
  expertContextTokens: orNone(shapes.expertContextTokens),
  expertPrice: orNone(shapes.expertPrice),
  modelTimeoutSeconds: seconds.default(600),
  maxAttempts: orNone(shapes.maxAttempts),
  maxModelCalls: orNone(shapes.maxModelCalls),
  maxTokens: orNone(shapes.maxTokens),
} satisfies Record<keyof ModelSettings, z.ZodType>;

const schemas = {
  ...modelSchemas,
  runTimeoutSeconds: seconds.default(limits.runMs / 1000),
  pack: text.default(''),
  testCommand: text.default(''),
  notifyOnFailure: z.boolean().default(false),
};

type Settings = { [Name in keyof typeof schemas]: z.infer<(typeof schemas)[Name]> };

export function readSetting<Name extends keyof Settings>(name: Name, scope?: vscode.Uri): Settings[Name] {
  const parsed = schemas[name].safeParse(vscode.workspace.getConfiguration('tracefix', scope).get(name));
  if (parsed.success) return parsed.data as Settings[Name];
  const cause = parsed.error.issues[0]?.message ?? 'Invalid value';
  throw new TracefixError(
    'config-setting',
    `The setting tracefix.${name} is wrong. ${cause}.`,
    'Correct it in Settings.',
  );
}

export function readModelSettings(): ModelSettings<EditorProviderName> {
  const names = Object.keys(modelSchemas) as (keyof typeof modelSchemas)[];
  return Object.fromEntries(names.map((name) => [name, readSetting(name)]));
}

export async function writeUserSetting<Name extends keyof Settings>(name: Name, value: Settings[Name]): Promise<void> {
  await vscode.workspace
    .getConfiguration('tracefix')
    .update(name, value || undefined, vscode.ConfigurationTarget.Global);
}
