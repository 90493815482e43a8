import { cleanText } from '../failures';
import { recipeEnvironment } from '../system/environment';
import { describeError } from '../system/errors';
import type { Launcher } from '../system/launcher';
import { makePrivateFolder } from '../system/private-folder';
import type { Recipe } from '../system/recipe';
import { lastLines } from '../system/text';
import { evaluationTimedOut } from './errors';
import { late, withTimeLimit } from '../system/waiting';
import { withProbes, type Probes } from './with-probes';

export interface Ending {
  readonly exitCode: number | null;
  /** A sentence. */
  readonly reason: string;
  /** Why the command never started. */
  readonly error?: unknown;
}

const keptCharacters = 64 * 1024;
const endingMs = 5000;
const inspectorNotice =
  /^(?:Debugger (?:listening on|ending on) ws:\S+|Debugger attached\.|For help, see: https:\/\/nodejs\.org\S+|Waiting for the debugger to disconnect\.\.\.)\r?\n/gm;

/** The process tree under a debugger, with its output and a private folder that goes with it. */
export class Debuggee {
  readonly folder = makePrivateFolder('debug');
  private readonly stopping = new AbortController();
  private output = '';
  private isCut = false;
  private announce: (ending: Ending) => void = () => undefined;
  private hasRun = false;
  /** Resolves once the whole tree has gone. */
  readonly ended = new Promise<Ending>((resolve) => (this.announce = resolve));

  constructor(
    readonly recipe: Recipe,
    /** The project's folder, with links resolved. */
    readonly root: string,
    private readonly lifetimeMs: number,
    readonly launcher: Launcher,
  ) {}

  /** `ownPorts` are where the probes call Tracefix. */
  run(probes: Probes, variables: Recipe['env'], ownPorts: readonly number[] = []): void {
    this.hasRun = true;
    const given = recipeEnvironment({ ...this.recipe, env: { ...this.recipe.env, ...variables } });
    const { command, env } = withProbes(this.recipe.command, given, probes);
    const { cwd, stdin } = this.recipe;
    const options = { cwd, env, stdin, timeoutMs: this.lifetimeMs, onOutput: (text: string) => this.print(text) };
    this.launcher.launch(command, { ...options, ownPorts, ownFolders: [this.folder.path] }, this.stopping.signal).then(
      ({ exitCode, signal, timedOut }) => {
        const how = signal ? `was killed by ${signal}` : `exited with status ${exitCode}`;
        const reason = timedOut
          ? `The session reached its limit of ${this.lifetimeMs / 1000} s.`
          : `The program ${how}.`;
        this.announce({ exitCode, reason });
      },
      (error: unknown) => {
        const wasStopped = this.stopping.signal.aborted;
        this.announce({ exitCode: null, reason: describeError(error), ...(!wasStopped && { error }) });
      },
    );
  }

  print(text: string): void {
    this.output += text;
    if (this.output.length <= 2 * keptCharacters) return;
    this.output = lastLines(this.output, keptCharacters);
    this.isCut = true;
  }

  takeOutput(): string {
    const text = (this.isCut ? '[Earlier output was dropped.]\n' : '') + this.output.replace(inspectorNotice, '');
    this.output = '';
    this.isCut = false;
    return cleanText(text);
  }

  async end(reason: string): Promise<void> {
    this.stopping.abort(new Error(reason));
    if (this.hasRun) await this.ended;
    await this.folder.remove();
  }

  /** A process whose debugger has failed would stand still for ever. One that is about to be `gone` needs no help. */
  async giveUp(error: unknown, gone: Promise<unknown> = this.ended): Promise<void> {
    if ((await withTimeLimit(endingMs, gone)) === late)
      await this.end(`The debugger lost the program: ${describeError(error)}`);
  }

  /** For an evaluation that holds the program and ignores interrupts. */
  async abandonEvaluation(timeoutMs: number): Promise<never> {
    await this.end('An evaluation could not be interrupted, so the program was ended.');
    throw evaluationTimedOut(timeoutMs, ' It could not be interrupted, so the program was ended.');
  }
}
