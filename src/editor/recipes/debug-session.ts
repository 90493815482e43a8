import path from 'node:path';
import type * as vscode from 'vscode';
import type { Recipe } from '../../system/recipe';
import { launchOf } from '../capture/recorded-launches';
import type { Rerun } from '../inbox/capture';
import { realPath } from '../real-path';
import { findPython } from './interpreter';
import { launchLanguage, launchRecipe, type Launch } from './launch-configuration';
import type { Surroundings } from './saved';
import { findTask, taskCommand } from './task';

/** How to run a root debug session's program again, from its resolved configuration. */
export async function debugSessionRerun(session: vscode.DebugSession): Promise<Rerun> {
  const launch = launchOf(session.configuration);
  const folder = session.workspaceFolder?.uri.fsPath ?? launch?.cwd ?? path.dirname(launch?.program ?? '');
  const python =
    launchLanguage(session.type) === 'python' && launch?.request === 'launch'
      ? await findPython(undefined, folder)
      : undefined;
  const launched = launch && launchRecipe(launch, folder, python);
  if (!launched) {
    const reason =
      launch?.request === 'attach'
        ? 'The debugger attached to a running program, so there is no command to run again.'
        : `Tracefix cannot turn a "${session.type}" launch configuration into a command, so the patch was not run.`;
    return { recipe: null, unknownLaunch: true, reason };
  }
  const recipe = { ...launched, cwd: realPath(launched.cwd) };
  const around = await withPreLaunchTask(launch, recipe.env);
  if (around) return { recipe: { ...recipe, ...around } };
  return {
    recipe,
    caveat:
      'The pre-launch task cannot run on a copy. If it builds the program, add the build to the command, as in "npm run build && …".',
  };
}

/** Undefined if the launch has such a task, and it cannot run on a copy. */
export async function withPreLaunchTask(
  { preLaunchTask }: Launch,
  env: Recipe['env'],
): Promise<Surroundings | undefined> {
  if (!preLaunchTask) return { env };
  const task = typeof preLaunchTask === 'string' ? await findTask(preLaunchTask) : undefined;
  const prepare = task && !task.isBackground ? taskCommand(task) : undefined;
  return prepare && { env: { ...prepare.env, ...env }, prepare: { command: prepare.command, cwd: prepare.cwd } };
}
