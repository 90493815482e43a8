import * as vscode from 'vscode';
import * as z from 'zod';
import type { StartedBy } from '../../engine/api';
import { uriOf } from '../workspace';
import { withPreLaunchTask } from './debug-session';
import { launchEnvironment, launchSchema } from './launch-configuration';
import type { Surroundings } from './saved';
import { findTask, taskCommand } from './task';
import { fillVariables } from './variables';

const configurationsSchema = z.array(launchSchema.extend({ name: z.string() }).nullable().catch(null)).catch([]);

/** Reads the launch configuration or task as it is now. Undefined if it has gone. */
export async function readSurroundings(
  { kind, name, envFile }: StartedBy,
  root: string,
): Promise<Surroundings | undefined> {
  if (kind === 'task') {
    const task = await findTask(name);
    const env = task && taskCommand(task)?.env;
    return env && { env };
  }
  const folder = uriOf(root, '');
  const listed = vscode.workspace.getConfiguration('launch', folder).get('configurations');
  const launch = configurationsSchema.parse(listed).find((each) => each?.name === name);
  if (!launch) return undefined;
  const filled = Object.entries(launch.env ?? {}).map(
    ([key, value]) => [key, value && fillVariables(value, folder.fsPath)] as const,
  );
  if (filled.some(([, value]) => value === undefined)) return undefined;
  const env = launchEnvironment(
    { ...launch, envFile, env: Object.fromEntries(filled.map(([key, value]) => [key, value ?? null])) },
    folder.fsPath,
  );
  return (await withPreLaunchTask(launch, env)) ?? { env };
}
