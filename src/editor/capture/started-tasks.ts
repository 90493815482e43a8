import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { describeCommand } from '../../system/recipe';
import { taskCommand, type TaskRecipe } from '../recipes/task';

/** A task and its terminal's execution start within this time of each other, in either order. */
const nearMs = 3000;
/** A busy editor announces a task seconds after the terminal has shown its banner. */
const mostWaitMs = { ofAny: 1000, afterBanner: 15_000 };
const pollMs = 50;

/** Links a terminal's execution to its task. Tasks reuse terminals, so only the command and the time can. */
export class StartedTasks {
  private started: { readonly execution: vscode.TaskExecution; readonly at: number }[] = [];
  private readonly claimed = new WeakSet<vscode.TaskExecution>();

  add(execution: vscode.TaskExecution): void {
    this.started = [...this.recent(), { execution, at: Date.now() }];
  }

  /** The task that runs `line`. A reused terminal may report no line, and then the only unclaimed new task is taken. */
  find(line: string): TaskRecipe | undefined {
    const bare = (text: string): string => text.replace(/['"\\\s]/g, '');
    const unclaimed = (executions: readonly vscode.TaskExecution[]): vscode.TaskExecution[] =>
      executions.filter((execution) => !this.claimed.has(execution));
    const recent = unclaimed(this.recent().map(({ execution }) => execution));
    const runsLine = ({ task }: vscode.TaskExecution): boolean => {
      const recipe = taskCommand(task);
      return recipe !== undefined && bare(describeCommand(recipe.command)) === bare(line);
    };
    const found =
      line === '' && recent.length === 1
        ? recent[0]
        : [...recent, ...unclaimed(vscode.tasks.taskExecutions)].find(runsLine);
    if (found) this.claimed.add(found);
    return found && taskCommand(found.task);
  }

  /** For an execution that the terminal was unsure of, whose task may not have been announced yet. */
  async wait(line: string, hasBanner: boolean): Promise<TaskRecipe | undefined> {
    const startedAt = Date.now();
    const isAwaited = (): boolean => hasBanner && this.recent().every(({ execution }) => this.claimed.has(execution));
    while (Date.now() - startedAt < (isAwaited() ? mostWaitMs.afterBanner : mostWaitMs.ofAny)) {
      await sleep(pollMs);
      const task = this.find(line);
      if (task) return task;
    }
    return undefined;
  }

  private recent(): typeof this.started {
    return this.started.filter(({ at }) => Date.now() - at < nearMs);
  }
}
