import type { ChildProcess } from 'node:child_process';
import { isatty } from 'node:tty';
import type { RequestRecorder } from '../../engine/api/recorder';
import { withBlockingOutput } from '../../system/probe-loading';
import { connectPipes, Output, runWired, type RunOptions, type RunResult, type Wiring } from '../../system/process';
import type { Command } from '../../system/recipe';
import type { CommandJob } from '../job';
import { printProgress } from '../progress';
import { recordPipedInput, type PipedInput } from './piped-input';
import { hiddenLineStandIn, TypedInput } from './typed-input';

type Stream = 'stdout' | 'stderr';
type UserRunEnding = Omit<RunResult, 'output'>;

export interface UserRunOptions extends Omit<RunOptions, 'stdin' | 'input'> {
  /** The program's output goes to the user byte for byte. Without this, showing it is left to `onOutput`. */
  readonly showsOutput?: boolean;
  /** Records the requests, should the program be a server. */
  readonly recorder?: RequestRecorder;
}

/** A program that shares the terminal has had any Ctrl+C from there, and a second one would cut its clean-up short. */
function interruptSoon(child: ChildProcess): boolean {
  if (process.platform === 'win32') return false;
  setTimeout(() => child.kill('SIGINT'), 1000).unref();
  return true;
}

/** The one run that is made in the user's own folder. Each of its streams is a terminal if Tracefix's own is. */
export class UserRun {
  private readonly typed = new TypedInput();
  private piped: PipedInput | undefined;

  constructor(private readonly job: CommandJob) {}

  /** Whether Ctrl+C was passed to the program. Many servers then end with status 0. */
  get wasInterrupted(): boolean {
    return this.typed.hasCtrlC;
  }

  /** Where the program's output belongs. With --json, standard output is kept for the result. */
  destination(stream: Stream): NodeJS.WriteStream {
    return process[this.job.options.json ? 'stderr' : stream];
  }

  /** Like `runCommand`. On a terminal both streams reach `onOutput` as one, with the terminal's CRLF and echo. */
  async run(command: Command, options: UserRunOptions, signal: AbortSignal): Promise<RunResult> {
    const output = new Output((text, stream) => {
      this.typed.addOutput(text);
      options.onOutput?.(text, stream);
    });
    const onBytes: Output['add'] = (bytes, stream) => {
      if (options.showsOutput) this.destination(stream).write(bytes);
      output.add(bytes, stream);
    };
    const env = { ...options.env, ...options.recorder?.variablesFor(options.env, command) };
    return { ...(await this.start(command, { ...options, env }, onBytes, signal)), output: output.text() };
  }

  /** The job for what follows: later runs get the program's input, and whatever was typed is a secret. */
  nextJob(): CommandJob {
    const { setup, ports } = this.job;
    if (this.typed.hasHiddenLine()) {
      const message = `Hidden input, such as a password, is not kept. Any later run is given "${hiddenLineStandIn}" in its place.`;
      printProgress({ kind: 'progress', message });
    }
    const stdin = this.piped ? this.piped.text() : this.typed.replay();
    return {
      ...this.job,
      setup: { ...setup, recipe: setup.recipe && { ...setup.recipe, stdin } },
      ports: { ...ports, secrets: [...(ports.secrets ?? []), ...this.typed.secrets()] },
    };
  }

  private isTerminal(stream: Stream): boolean {
    return process.platform !== 'win32' && this.destination(stream).isTTY === true;
  }

  private async start(
    command: Command,
    options: RunOptions,
    onBytes: Output['add'],
    signal: AbortSignal,
  ): Promise<UserRunEnding> {
    const terminals = (['stdout', 'stderr'] as const).filter((stream) => this.isTerminal(stream));
    const [shown] = terminals;
    if (!shown) return this.runBeside(command, options, onBytes, undefined, signal);
    const { runWithKeyboard, withOutputTerminal } = await import('./on-terminal');
    const screen = this.destination(shown);
    if (isatty(0) && terminals.length === 2 && command.kind === 'argv') {
      const ending = await runWithKeyboard(command.argv, options, { screen, typed: this.typed, onBytes }, signal);
      if (ending) return ending;
    }
    return withOutputTerminal(
      screen,
      (bytes) => onBytes(bytes, shown),
      (terminal) => this.runBeside(command, options, onBytes, terminal, signal),
    );
  }

  /** Leaves the keyboard, if there is one, to the program and the rest of its pipeline. Tracefix sees no key. */
  private async runBeside(
    command: Command,
    options: RunOptions,
    onBytes: Output['add'],
    terminal: number | undefined,
    signal: AbortSignal,
  ): Promise<UserRunEnding> {
    const piped = (this.piped = isatty(0) ? undefined : recordPipedInput());
    const outputs = (['stdout', 'stderr'] as const).map((stream) =>
      terminal !== undefined && this.isTerminal(stream) ? terminal : 'pipe',
    );
    const wiring: Wiring = {
      stdio: [piped ? 'pipe' : 'inherit', ...outputs],
      connect: (child) => connectPipes(child, { input: piped?.stream }, onBytes),
      ...([0, 1, 2].some(isatty) && { sharesTerminal: true, interrupt: interruptSoon }),
    };
    const env = outputs.includes('pipe') ? withBlockingOutput(options.env, command) : options.env;
    return runWired(command, { ...options, env }, wiring, signal).finally(() => piped?.stop());
  }
}
