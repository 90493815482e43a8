import * as vscode from 'vscode';
import type { Failure } from '../../failures/failure';
import type { Command, Recipe } from '../../system/recipe';
import type { Rerun, Run } from '../inbox/capture';
import { findPython } from './interpreter';
import { whyNotRerun } from './rerun-policy';
import { requestFromFrames, withRequest, type SeenRequest } from './server';
import type { TaskRecipe } from './task';

export interface TerminalRun extends Run {
  readonly label: string;
  readonly cwd: string | undefined;
  /** Undefined when the terminal was not sure of the command line. */
  readonly command: Command | undefined;
  /** Set when Tracefix started the command itself, and so knows all about it. */
  readonly exact?: () => Recipe;
  /** The definition of the task that the terminal ran, if it ran one. */
  readonly task?: TaskRecipe;
  /** Set when the command has the probes that record a server's requests. */
  readonly recorded?: { requestAt(time: number): SeenRequest | undefined };
  interrupted?: boolean;
}

/** A shell may not have reported its folder by its first command. It is then still where it started. */
export function startingFolder({ creationOptions, shellIntegration }: vscode.Terminal): string | undefined {
  const [only, second] = vscode.workspace.workspaceFolders ?? [];
  const folder =
    shellIntegration?.cwd ??
    ('cwd' in creationOptions ? creationOptions.cwd : undefined) ??
    (second ? undefined : only?.uri);
  return typeof folder === 'string' ? folder : folder?.fsPath;
}

const unseenEnvironment =
  'Tracefix cannot see what was exported or activated in that terminal. If the program needs it, ';

/** `seen` is the request behind the failure, where the probes or the log told of one. */
export async function terminalRerun(
  run: TerminalRun,
  failure: Failure,
  isRunning: boolean,
  seen?: SeenRequest,
): Promise<Rerun> {
  const state = isRunning ? 'running' : run.interrupted ? 'interrupted' : 'ended';
  const request = failure.test === undefined ? (seen ?? requestFromFrames(failure, state === 'ended')) : undefined;
  const reason = whyNotRerun(run.label, failure, request ? 'ended' : state);
  return reason ? { recipe: null, reason } : withRequest(await rerunOf(run, failure, request !== undefined), request);
}

async function rerunOf(run: TerminalRun, failure: Failure, isServer: boolean): Promise<Rerun> {
  if (run.exact) return { recipe: run.exact() };
  const { task } = run;
  const command = run.command ?? task?.command;
  if (!command || !run.cwd) {
    return {
      recipe: null,
      reason: 'The terminal did not report the exact command and folder, so the patch was not run.',
    };
  }
  // A task's shell activates nothing, so its interpreter is already the one on PATH.
  if (task) return { recipe: { command, cwd: run.cwd, env: task.env } };
  const interpreter = failure.language === 'python' ? await findPython(failure, run.cwd) : undefined;
  const caveat = `${unseenEnvironment}${isServer ? 'restart it with Tracefix' : "choose to use this terminal's environment"}.`;
  return { recipe: { command, cwd: run.cwd, env: {}, interpreter }, caveat };
}
