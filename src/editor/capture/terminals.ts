import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { failureFromExit } from '../../failures/bare-exit';
import { cleanText, type Failure } from '../../failures';
import { describeCommand } from '../../system/recipe';
import type { Capture } from '../inbox/capture';
import type { Inbox } from '../inbox/inbox';
import { commandKeyOf, isChore } from '../recipes/command-key';
import { wasStopped, withoutDebugLauncher } from '../recipes/rerun-policy';
import { requestFromLog } from '../recipes/server';
import { shellOf } from '../recipes/shell';
import { startingFolder, terminalRerun, type TerminalRun } from '../recipes/terminal';
import { realPath } from '../real-path';
import { failedRequestIn } from './access-log';
import { OutputWatcher } from './output-watcher';
import type { RecordedLaunches } from './recorded-launches';
import { StartedTasks } from './started-tasks';
import type { UnwatchedTerminals } from './unwatched';

/** The end of a task and of its output are separate events, and the second can be lost. */
const streamGraceMs = 1000;
const accessLogMs = 300;
const keptCommands = 20;
const taskBanner = /^\*\s+Executing task(?: in folder [^:]*)?: /;

/** One command in a terminal, fed by whoever can read its output. */
export interface WatchedCommand {
  readonly output: OutputWatcher;
  /** Undefined when the command was interrupted, or its terminal closed. */
  readonly finish: (exitCode: number | undefined) => Promise<void>;
}

/** When a failure was printed, and the failed request that the access log named beside it. */
interface Printed {
  readonly at: number;
  logged?: ReturnType<typeof failedRequestIn>;
}

interface Execution {
  readonly terminal: vscode.Terminal;
  end(exitCode: number | undefined): void;
}

/** Watches shell executions and tasks on the stream, and remembers each terminal's last failure. */
export class TerminalCapture {
  /** The last distinct commands, newest first. */
  recent: readonly { readonly run: TerminalRun; readonly terminal: vscode.Terminal }[] = [];
  private readonly running = new Map<TerminalRun, { terminal: vscode.Terminal; output: OutputWatcher }>();
  private readonly executions = new Map<vscode.TerminalShellExecution, Execution>();
  private readonly lastFailures = new WeakMap<vscode.Terminal, Capture[]>();
  private readonly seen = new WeakSet<vscode.Terminal>();
  readonly tasks = new StartedTasks();

  constructor(
    private readonly inbox: Inbox,
    readonly unwatched: UnwatchedTerminals,
    private readonly launches?: RecordedLaunches,
  ) {}

  /** What the terminal's last failing command printed, muted failures included. */
  failuresOf(terminal: vscode.Terminal): readonly Capture[] {
    return this.lastFailures.get(terminal) ?? [];
  }

  canSee(terminal: vscode.Terminal): boolean {
    return terminal.shellIntegration !== undefined || this.seen.has(terminal);
  }

  isBusy(terminal: vscode.Terminal): boolean {
    return [...this.running.values()].some((running) => running.terminal === terminal);
  }

  isRunning(commandKey: string): boolean {
    return this.terminalRunning(commandKey) !== undefined;
  }

  terminalRunning(commandKey: string): vscode.Terminal | undefined {
    return [...this.running].find(([run]) => run.commandKey === commandKey)?.[1].terminal;
  }

  /** The running command that has printed this port, as a server does. */
  runOnPort(port: number): TerminalRun | undefined {
    const address = new RegExp(`:${port}(?!\\d)`);
    return [...this.running].find(([, { output }]) => address.test(cleanText(output.last(Infinity))))?.[0];
  }

  watch(terminal: vscode.Terminal, run: TerminalRun): WatchedCommand {
    this.seen.add(terminal);
    void this.unwatched.setBusy(terminal, true);
    const others = this.recent.filter((other) => other.run.commandKey !== run.commandKey);
    if (run.command) this.recent = [{ run, terminal }, ...others].slice(0, keptCommands);
    const captures: Capture[] = [];
    let logTimer: NodeJS.Timeout | undefined;
    const remember = (failure: Failure, origin: Capture['origin']): Capture => {
      const printed: Printed = { at: Date.now() };
      const capture = this.captureOf(failure, origin, terminal, run, printed);
      // The access log's line comes just before the traceback, or just after.
      clearTimeout(logTimer);
      const readLog = (): unknown => (printed.logged = failedRequestIn(output.last(2 * failure.text.length + 2000)));
      logTimer = setTimeout(readLog, accessLogMs);
      // A report's first failures and a server's latest are the ones worth having.
      if (captures.push(capture) > 40) captures.splice(20, 1);
      this.lastFailures.set(terminal, captures);
      return capture;
    };
    const output = new OutputWatcher(
      (failure) => this.inbox.add(remember(failure, 'output')),
      () => {
        this.inbox.runSettled(run);
        // The next round's failures start a new report. Until then, the terminal's menu has this round's.
        this.lastFailures.set(terminal, captures.splice(0));
      },
    );
    this.running.set(run, { terminal, output });
    const finish = async (exitCode: number | undefined): Promise<void> => {
      this.running.delete(run);
      void this.unwatched.setBusy(terminal, this.isBusy(terminal));
      run.endedAt = Date.now();
      const sinceFailureMs = output.foundAt && run.endedAt - output.foundAt;
      const tail = await output.end();
      const shell = run.command?.kind === 'shell' ? run.command.shell : undefined;
      run.interrupted = wasStopped({ exitCode, shell, tail, sinceFailureMs });
      this.inbox.runEnded(run);
      if (run.interrupted) return;
      // A shell ends with 126 or 127 when the program never started. A second copy of a server says nothing of the first.
      if (exitCode !== 126 && exitCode !== 127 && !this.isRunning(run.commandKey)) this.inbox.runSettled(run);
      if (output.found > 0) return;
      const [earlier] = this.failuresOf(terminal);
      if (exitCode === 0) {
        if (earlier?.run?.commandKey === run.commandKey) this.lastFailures.delete(terminal);
      } else if (!earlier || !isChore(run.label)) {
        // Not listed, since `grep` fails this way too. It is there if the user asks about this terminal.
        remember(failureFromExit(exitCode ?? null, tail), 'exit');
      }
    };
    return { output, finish };
  }

  executionEnded({ terminal, execution, exitCode }: vscode.TerminalShellExecutionEndEvent): void {
    if (this.unwatched.has(terminal)) void this.unwatched.setBusy(terminal, false);
    this.executions.get(execution)?.end(exitCode);
  }

  closed(terminal: vscode.Terminal): void {
    void this.unwatched.setBusy(terminal, false);
    for (const execution of this.executions.values()) if (execution.terminal === terminal) execution.end(undefined);
  }

  /** `stream` must have been opened within the start event. */
  async follow(
    { terminal, execution }: vscode.TerminalShellExecutionStartEvent,
    stream: AsyncIterable<string>,
  ): Promise<void> {
    const ending = new AbortController();
    const ended = once(ending.signal, 'abort');
    let exitCode: number | undefined;
    const end: Execution['end'] = (code) => {
      this.executions.delete(execution);
      exitCode = code;
      ending.abort();
    };
    this.executions.set(execution, { terminal, end });
    const { value, confidence } = execution.commandLine;
    const line = withoutDebugLauncher(value.trim()).replace(taskBanner, '');
    const isSure = line !== '' && confidence === vscode.TerminalShellExecutionCommandLineConfidence.High;
    const folder = execution.cwd?.fsPath ?? startingFolder(terminal);
    const task = isSure ? this.tasks.find(line) : await this.tasks.wait(line, taskBanner.test(value.trim()));
    // Enter or Ctrl+C at the prompt counts as an execution too.
    if (line === '^C' || (line === '' && ending.signal.aborted && exitCode === undefined)) return;
    const cwd = task?.cwd ?? (folder && realPath(folder));
    const label = line || (task ? describeCommand(task.command) : terminal.name);
    const shell = shellOf(terminal);
    const run: TerminalRun = {
      label,
      commandKey: commandKeyOf(cwd, label),
      muteKey: label,
      cwd,
      command: isSure && shell ? { kind: 'shell', line, shell } : undefined,
      task,
      recorded: withoutDebugLauncher(value) === value ? undefined : this.launches?.latest,
    };
    const { output, finish } = this.watch(terminal, run);
    const read = (async () => {
      for await (const chunk of stream) await output.write(chunk);
    })();
    await ended;
    await Promise.race([read, sleep(streamGraceMs)]);
    await finish(exitCode);
  }

  /** Apart from `watch`, so that `rerun` does not keep the run's other failures in memory. */
  private captureOf(
    failure: Failure,
    origin: Capture['origin'],
    terminal: vscode.Terminal,
    run: TerminalRun,
    printed: Printed,
  ): Capture {
    const rerun: Capture['rerun'] = async () => {
      const isRunning = this.isRunning(run.commandKey);
      if (isRunning) await sleep(Math.max(0, printed.at + accessLogMs + 50 - Date.now()));
      const logged = isRunning || run.interrupted ? printed.logged : undefined;
      return terminalRerun(
        run,
        failure,
        isRunning,
        run.recorded?.requestAt(printed.at) ?? (logged && requestFromLog(logged)),
      );
    };
    const startedBy = run.task && ({ kind: 'task', name: run.task.name } as const);
    return { failure, source: 'terminal', label: run.label, origin, run, cwd: run.cwd, terminal, startedBy, rerun };
  }
}
