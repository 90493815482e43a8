import path from 'node:path';
import type * as vscode from 'vscode';
import type { Rerun } from '../inbox/capture';
import { realPath } from '../workspace';
import { findPython } from './interpreter';
import { launchLanguage, launchRecipe, launchSchema } from './launch-configuration';
import { findTask, taskCommand } from './task';

/** How to run a root debug session's program again, from its resolved configuration. */
export async function debugSessionRerun(session: vscode.DebugSession): Promise<Rerun> {
  const launch = launchSchema.safeParse(session.configuration).data;
  if (launch?.request === 'attach') {
    return {
      recipe: null,
      unknownLaunch: true,
      reason: 'The debugger attached to a running program, so there is no command to run again.',
    };
  }
  const folder = session.workspaceFolder?.uri.fsPath ?? launch?.cwd ?? path.dirname(launch?.program ?? '');
  const python = launchLanguage(session.type) === 'python' ? await findPython(undefined, folder) : undefined;
  const launched = launch && launchRecipe(launch, folder, python);
  if (!launched) {
    return {
      recipe: null,
      unknownLaunch: true,
      reason: `Tracefix cannot turn a "${session.type}" launch configuration into a command, so the patch was not run.`,
    };
  }
  const recipe = { ...launched, cwd: realPath(launched.cwd) };
  if (!launch.preLaunchTask) return { recipe };

  const task = typeof launch.preLaunchTask === 'string' ? await findTask(launch.preLaunchTask) : undefined;
  const prepare = task && !task.isBackground ? taskCommand(task) : undefined;
  if (prepare)
    return {
      recipe: {
        ...recipe,
        env: { ...prepare.env, ...recipe.env },
        prepare: { command: prepare.command, cwd: prepare.cwd },
      },
    };
  return {
    recipe,
    caveat: 'The pre-launch task cannot run on a copy. If it builds the program, put its command in front.',
  };
}
