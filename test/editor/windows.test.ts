// Windows' paths are played on any platform. The shell is a real bash, as Git Bash is.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import type * as vscode from 'vscode';
import { readTerminalEnvironment } from '../../src/editor/recipes/terminal-environment';
import { realPath } from '../../src/editor/real-path';
import { makeFolder } from '../support/folders';

const played = vi.hoisted(() => ({ temporary: '' }));
vi.mock('vscode', () => ({
  window: {
    onDidEndTerminalShellExecution(listener: (event: object) => void) {
      setImmediate(listener, {});
      return { dispose() {} };
    },
  },
}));
vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>();
  const readFile = (file: string) => real.readFile(file.replaceAll('\\', '/'), 'utf8');
  return { ...real, readFile };
});
vi.mock('../../src/system/private-folder', () => ({
  makePrivateFolder: () => ({ path: played.temporary.replaceAll('/', '\\'), remove() {} }),
}));
afterEach(() => vi.restoreAllMocks());

test("Git Bash lists its environment in the private folder, and leaves nothing in the project's", async () => {
  const cwd = makeFolder();
  played.temporary = makeFolder();
  const env = { PATH: process.env.PATH, TOKEN: 'private' };
  const executeCommand = (line: string) => void spawnSync('bash', ['-c', line], { cwd, env });
  const terminal = { state: { shell: 'gitbash' }, shellIntegration: { executeCommand } } as unknown as vscode.Terminal;
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  vi.spyOn(path, 'sep', 'get').mockReturnValue('\\');
  vi.spyOn(path, 'join').mockImplementation(path.win32.join);
  const listed = await readTerminalEnvironment(terminal, false).catch(() => ({}));
  vi.restoreAllMocks();
  expect(fs.readdirSync(cwd)).toEqual([]);
  expect(listed).toMatchObject({ TOKEN: 'private' });
});

test('a folder on a mapped drive has the name that the engine gives it', () => {
  vi.spyOn(fs.realpathSync, 'native').mockReturnValue('\\\\nas\\work\\shop');
  expect(realPath('Z:\\shop')).toBe('\\\\nas\\work\\shop');
});
