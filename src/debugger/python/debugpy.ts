import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { namesIn } from '../../files/read';
import { TracefixError } from '../../system/errors';
import { runCommand } from '../../system/process';
import { describeCommand, type Command } from '../../system/recipe';
import { rename } from '../../system/rename';
import { stateFolder } from '../../system/state-folder';
import { lastLines } from '../../system/text';
import type { DebugpyOptions } from '../port';

const editorFolders = [
  '.vscode',
  '.vscode-insiders',
  '.vscode-server',
  '.vscode-server-insiders',
  '.vscode-oss',
  '.cursor',
  '.cursor-server',
  '.windsurf',
  '.local/share/code-server',
];
const installMs = 300_000;

/** The file in which the probe names an interpreter that found no debugpy. */
export const noDebugpyFile = (sessionFolder: string): string => path.join(sessionFolder, 'no-debugpy');
const privateFolder = (): string => path.join(stateFolder('tools'), 'debugpy');

async function installedExtensions(): Promise<string[]> {
  const found: string[] = [];
  for (const folder of editorFolders.map((editor) => path.join(homedir(), editor, 'extensions'))) {
    const names = (await namesIn(folder)).filter((name) => name.startsWith('ms-python.debugpy-'));
    names.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
    found.push(...names.map((name) => path.join(folder, name)));
  }
  return found;
}

/** The folders that hold a debugpy, best first, for a Python that has none of its own. */
export async function debugpyFolders({ extensionFolders = [] }: DebugpyOptions): Promise<string[]> {
  const bundled = [...extensionFolders, ...(await installedExtensions())].map((each) =>
    path.join(each, 'bundled/libs'),
  );
  return [...bundled, privateFolder()].filter((folder) => existsSync(path.join(folder, 'debugpy')));
}

export function interpreterWithoutDebugpy(sessionFolder: string): Promise<string | undefined> {
  return readFile(noDebugpyFile(sessionFolder), 'utf8').catch(() => undefined);
}

/** Installs a private copy, with permission. The user's environment is not changed. */
export async function installDebugpy(
  interpreter: string,
  approve: DebugpyOptions['approveInstall'],
  signal: AbortSignal,
): Promise<void> {
  const folder = privateFolder();
  const options = { cwd: path.dirname(folder), env: process.env, timeoutMs: installMs };
  // An environment made by uv has no pip.
  const hasPip = await runCommand({ kind: 'argv', argv: [interpreter, '-m', 'pip', '--version'] }, options, signal);
  const installer =
    hasPip.exitCode === 0 ? [interpreter, '-m', 'pip', 'install'] : ['uv', 'pip', 'install', '--python', interpreter];
  const into = (target: string): Command => ({ kind: 'argv', argv: [...installer, '--target', target, 'debugpy'] });
  const line = describeCommand(into(folder));
  if (!(await approve?.(line))) {
    const message = `Debugging Python needs debugpy, and ${interpreter} has none.`;
    throw new TracefixError('debugpy-missing', message, `Install it there, or install a private copy with: ${line}`);
  }
  // Only a whole copy may appear under the final name.
  const partial = `${folder}-${randomBytes(4).toString('hex')}`;
  try {
    const { exitCode, output } = await runCommand(into(partial), options, signal);
    if (exitCode !== 0)
      throw new TracefixError(
        'debugpy-missing',
        `debugpy could not be installed: ${lastLines(output, 500)}`,
        `Try: ${line}`,
      );
    await rm(folder, { recursive: true, force: true });
    await rename(partial, folder);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}
