import { realpath } from 'node:fs/promises';
import { statOrNothing } from '../files/read';
import { recipeEnvironment } from '../system/environment';
import { TracefixError } from '../system/errors';
import { plainLauncher } from '../system/launcher';
import { lastLines } from '../system/text';
import { languageOfCommand } from './command-language';
import { Debuggee } from './debuggee';
import { NodeBackend } from './node/backend';
import type { DebugRequest } from './port';
import { PythonBackend } from './python/backend';
import { debugpyFolders, installDebugpy, interpreterWithoutDebugpy } from './python/debugpy';
import { DebugSession } from './session';

export type * from './port';
export type { DebugSession } from './session';

const defaultStartMs = 60_000;
const defaultLifetimeMs = 60 * 60_000;

async function whyNotStarted(session: DebugSession, debuggee: Debuggee, waitedMs: number): Promise<unknown> {
  const output = lastLines(session.takeOutput().trim(), 1500);
  const printed = output ? ` It printed:\n${output}\n` : '';
  if (session.status().state === 'running') {
    const message = `The program did not reach a line of your own code within ${waitedMs / 1000} s.${printed}`;
    return new TracefixError('start-timed-out', message, 'Check the command, or allow more time.');
  }
  const { error, reason } = await debuggee.ended;
  const nextStep = 'Check that the program exists and compiles, and that the command runs it.';
  return (
    error ?? new TracefixError('program-not-started', `${reason} It ran no line of your own code.${printed}`, nextStep)
  );
}

/**
 * Starts a recipe's program under a debugger, paused at the first line of the user's code. The signal ends the
 * session, then or later. The caller must `stop` it.
 */
export async function startDebugger(request: DebugRequest, signal: AbortSignal): Promise<DebugSession> {
  const { recipe, startTimeoutMs = defaultStartMs, lifetimeMs = defaultLifetimeMs, debugpy = {} } = request;
  if (!(await statOrNothing(recipe.cwd))?.isDirectory())
    throw new TracefixError('no-folder', `The folder ${recipe.cwd} was not found.`, 'Give a folder that exists.');
  const root = await realpath(request.root);
  const language = await languageOfCommand(recipe.command, recipe.cwd, recipeEnvironment(recipe));

  for (let mayInstall = true; ; mayInstall = false) {
    const folders = language === 'python' ? await debugpyFolders(debugpy) : [];
    signal.throwIfAborted();
    const debuggee = new Debuggee(recipe, root, lifetimeMs, request.launcher ?? plainLauncher);
    const session = new DebugSession(language, debuggee, (host) =>
      language === 'python' ? new PythonBackend(debuggee, host, folders) : new NodeBackend(debuggee, host),
    );
    const stop = (): void => void session.stop();
    signal.addEventListener('abort', stop);
    void debuggee.ended.then(() => signal.removeEventListener('abort', stop));
    if ((await session.waitForStop({ waitMs: startTimeoutMs })).state === 'paused') return session;

    const interpreter = await interpreterWithoutDebugpy(debuggee.folder.path);
    const error = await whyNotStarted(session, debuggee, startTimeoutMs);
    await session.stop();
    signal.throwIfAborted();
    if (interpreter === undefined) throw error;
    await installDebugpy(interpreter, mayInstall ? debugpy.approveInstall : undefined, signal);
  }
}
