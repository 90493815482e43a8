import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeFolder } from '../support/folders';
import { patiently, startHost } from '../verify/processes';

/** A real shell lists its variables, and the editor never tells of the command's end. */
const host = `
import { spawnSync } from 'node:child_process';
import { readTerminalEnvironment } from './editor/recipes/terminal-environment';

const executeCommand = (line) => spawnSync('bash', ['-c', line]);
readTerminalEnvironment({ state: { shell: 'bash' }, shellIntegration: { executeCommand } }, false);`;

test("a terminal's listed variables are private, and go even if the editor is killed", async () => {
  const TMPDIR = makeFolder();
  const NODE_PATH = makeFolder({ 'vscode.js': 'exports.window = { onDidEndTerminalShellExecution() {} };' });
  const editor = startHost(host, { TMPDIR, NODE_PATH, SHOP_TOKEN: 'correct-horse-42' });
  const list = () => path.join(TMPDIR, readdirSync(TMPDIR)[0] ?? '', 'env');
  await expect.poll(() => existsSync(list()) && readFileSync(list(), 'utf8'), patiently).toContain('correct-horse-42');
  expect(statSync(path.dirname(list())).mode & 0o777).toBe(0o700);
  editor.kill('SIGKILL');
  await expect.poll(() => readdirSync(TMPDIR), patiently).toEqual([]);
});
