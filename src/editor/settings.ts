import * as vscode from 'vscode';
import * as z from 'zod';
import { providerNames } from '../providers/names';
import { TracefixError } from '../system/errors';
import { limits } from '../system/limits';

const text = z.string().trim();
const seconds = z.number().positive().max(86_400);

// The manifest gives the first three the machine scope, so that a repository cannot choose an endpoint.
const schemas = {
  provider: z.enum(providerNames).default('none'),
  baseUrl: text.default(''),
  model: text.default(''),
  modelTimeoutSeconds: seconds.default(600),
  runTimeoutSeconds: seconds.default(limits.runMs / 1000),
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

export async function writeUserSetting<Name extends keyof Settings>(name: Name, value: Settings[Name]): Promise<void> {
  await vscode.workspace
    .getConfiguration('tracefix')
    .update(name, value || undefined, vscode.ConfigurationTarget.Global);
}
