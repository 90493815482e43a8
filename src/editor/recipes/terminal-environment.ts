import { readFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { TracefixError } from '../../system/errors';
import { makePrivateFolder } from '../../system/private-folder';
import { quoteForPosix, type Recipe } from '../../system/recipe';

const answerMs = 15_000;
/** These describe the shell itself, or would attach the editor's debugger to every run. */
const shellsOwn = ['_', 'PWD', 'OLDPWD', 'SHLVL', 'VSCODE_INSPECTOR_OPTIONS'];

/**
 * The terminal's exported variables, an activated environment among them. No API gives them, so the shell is asked
 * to write them to a private file. They are held in memory only.
 */
export async function readTerminalEnvironment(terminal: vscode.Terminal, isBusy: boolean): Promise<Recipe['env']> {
  const integration = terminal.shellIntegration;
  if (!integration || terminal.exitStatus)
    throw unreadable('That terminal is closed.', 'Run the command again in a new one.');
  // Sending a command would interrupt the one that is running.
  if (isBusy) throw unreadable('That terminal is running a command.', 'Try again when it has ended.');

  const folder = makePrivateFolder('env');
  const file = path.join(folder.path, 'env');
  const isPowerShell = terminal.state.shell === 'pwsh';
  try {
    await execute(
      integration,
      isPowerShell
        ? `[IO.File]::WriteAllText('${file.replaceAll("'", "''")}', ([Environment]::GetEnvironmentVariables() | ConvertTo-Json))`
        : // On Windows this is a shell such as Git Bash. With no slash in the name, it would write into its own folder.
          `env -0 > ${quoteForPosix(file.replaceAll(path.sep, '/'))}`,
    );
    const text = await readFile(file, 'utf8');
    const exported = isPowerShell ? z.record(z.string(), z.string()).parse(JSON.parse(text)) : parseEnvOutput(text);
    if (Object.keys(exported).length === 0) throw new Error('The shell listed no variables.');
    const unset = (names: readonly string[]): Record<string, null> =>
      Object.fromEntries(names.map((name) => [name, null]));
    return { ...unset(Object.keys(process.env)), ...exported, ...unset(shellsOwn) };
  } catch (cause) {
    throw unreadable(
      "The terminal's shell did not list its environment.",
      'Try again, and change the command to set what it needs.',
      cause,
    );
  } finally {
    await folder.remove();
  }
}

function parseEnvOutput(text: string): Record<string, string> {
  const pairs = text.split('\0').filter((pair) => pair.indexOf('=') > 0);
  return Object.fromEntries(pairs.map((pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)]));
}

function execute(integration: vscode.TerminalShellIntegration, line: string): Promise<void> {
  return new Promise((resolve) => {
    const execution = integration.executeCommand(line);
    const finish = (): void => {
      clearTimeout(timer);
      listener.dispose();
      resolve();
    };
    const timer = setTimeout(finish, answerMs);
    const listener = vscode.window.onDidEndTerminalShellExecution((event) => event.execution === execution && finish());
  });
}

function unreadable(message: string, nextStep: string, cause?: unknown): TracefixError {
  return new TracefixError('terminal-environment', message, nextStep, { cause });
}
