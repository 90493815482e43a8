import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import * as vscode from 'vscode';
import { StartedTasks } from '../../src/editor/capture/started-tasks';

vi.mock('vscode', () => ({
  workspace: { workspaceFolders: [{ uri: { fsPath: process.cwd() } }] },
  tasks: { taskExecutions: [] },
  ShellExecution: class {},
  ProcessExecution: class {
    constructor(
      readonly process: string,
      readonly args: string[],
    ) {}
  },
}));

const started = (...args: string[]) =>
  ({ task: { execution: new vscode.ProcessExecution('node', args) } }) as vscode.TaskExecution;

test('a task that is announced long after its banner still gives its command', async () => {
  const tasks = new StartedTasks();
  const [afterBanner, withNone] = [tasks.wait('node report.js', true), tasks.wait('node report.js', false)];
  expect(await withNone).toBeUndefined();
  await sleep(300);
  tasks.add(started('report.js'));
  expect((await afterBanner)?.command).toEqual({ kind: 'argv', argv: ['node', 'report.js'] });
});

test('a task whose command only the editor can fill in is not taken', async () => {
  const tasks = new StartedTasks();
  tasks.add(started('${file}'));
  expect(await tasks.wait('node report.js', true)).toBeUndefined();
});
