import path from 'node:path';
import * as vscode from 'vscode';
import { describeCommand, type Command, type Recipe } from '../../system/recipe';
import { realPath } from '../real-path';
import { taskShell } from './shell';
import { fillVariables } from './variables';

export type TaskRecipe = Pick<Recipe, 'command' | 'cwd' | 'env'> & { readonly name: string };

/** What a task runs. Undefined for a custom execution, or when it uses a variable that only the editor can fill. */
export function taskCommand({ name, execution, scope }: vscode.Task): TaskRecipe | undefined {
  const folder = (typeof scope === 'object' ? scope : vscode.workspace.workspaceFolders?.[0])?.uri.fsPath;
  if (!folder || !(execution instanceof vscode.ProcessExecution || execution instanceof vscode.ShellExecution))
    return undefined;
  let complete = true;
  const fill = (text: string): string => {
    const filled = fillVariables(text, folder);
    complete &&= filled !== undefined;
    return filled ?? text;
  };
  const recipe = {
    name,
    command: commandOf(execution, fill),
    cwd: realPath(path.resolve(folder, fill(execution.options?.cwd ?? '.'))),
    env: Object.fromEntries(Object.entries(execution.options?.env ?? {}).map(([name, value]) => [name, fill(value)])),
  };
  return complete ? recipe : undefined;
}

function commandOf(
  execution: vscode.ProcessExecution | vscode.ShellExecution,
  fill: (text: string) => string,
): Command {
  if (execution instanceof vscode.ProcessExecution)
    return { kind: 'argv', argv: [execution.process, ...execution.args].map(fill) };
  const textOf = (word: string | vscode.ShellQuotedString): string =>
    fill(typeof word === 'string' ? word : word.value);
  // As the editor does, quote only the arguments that hold a space, so that globs and `&&` keep their meaning.
  const quoted = (word: string): string => (/\s/.test(word) ? describeCommand({ kind: 'argv', argv: [word] }) : word);
  const words = [
    textOf(execution.commandLine ?? execution.command ?? ''),
    ...(execution.args ?? []).map(textOf).map(quoted),
  ];
  return { kind: 'shell', line: words.join(' '), shell: execution.options?.executable ?? taskShell() };
}

/** The task that a launch configuration's `preLaunchTask` names. */
export async function findTask(name: string): Promise<vscode.Task | undefined> {
  const tasks = await vscode.tasks.fetchTasks();
  if (name === '${defaultBuildTask}')
    return tasks.find(({ group }) => group?.id === vscode.TaskGroup.Build.id && group.isDefault);
  return tasks.find((task) => task.name === name || `${task.source}: ${task.name}` === name);
}
