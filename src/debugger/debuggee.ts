import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { cleanText } from '../failures';
import { describeError } from '../system/errors';
import type { Launcher } from '../system/launcher';
import { cleanUpIfKilled } from '../system/process-watchdog';
import type { Recipe } from '../system/recipe';
import { withProbes, type Probes } from './with-probes';

export interface Ending {
  readonly exitCode: number | null;
  /** A sentence. */
  readonly reason: string;
  /** Why the command never started. */
  readonly error?: unknown;
}

const keptCharacters = 64 * 1024;
const inspectorNotice =
  /^(?:Debugger (?:listening on|ending on) ws:\S+|Debugger attached\.|For help, see: https:\/\/nodejs\.org\S+|Waiting for the debugger to disconnect\.\.\.)\r?\n/gm;

/** The process tree under a debugger, with its output and a private folder that goes with it. */
export class Debuggee {
  readonly folder = mkdtempSync(path.join(realpathSync.native(tmpdir()), 'tracefix-debug-'));
  private readonly withdraw = cleanUpIfKilled({ folder: this.folder });
  private readonly stopping = new AbortController();
  private output = '';
  private isCut = false;
  private announce: (ending: Ending) => void = () => undefined;
  private hasRun = false;
  /** Resolves once the whole tree has gone. */
  readonly ended = new Promise<Ending>((resolve) => (this.announce = resolve));

  constructor(
    readonly recipe: Recipe,
    private readonly lifetimeMs: number,
    readonly launcher: Launcher,
  ) {}

  /** `ownPorts` are where the probes call Tracefix. */
  run(probes: Probes, given: NodeJS.ProcessEnv, ownPorts: readonly number[] = []): void {
    this.hasRun = true;
    const { command, env } = withProbes(this.recipe.command, given, probes);
    const { cwd, stdin } = this.recipe;
    const options = { cwd, env, stdin, timeoutMs: this.lifetimeMs, onOutput: (text: string) => this.print(text) };
    this.launcher.launch(command, { ...options, ownPorts, ownFolders: [this.folder] }, this.stopping.signal).then(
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
    this.output = this.output.slice(-keptCharacters);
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
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
    this.withdraw();
  }
}
