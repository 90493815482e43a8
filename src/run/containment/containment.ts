import { appendFileSync, mkdirSync } from 'node:fs';
import { mkdtemp, realpath } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { addressOf, everything, type Access } from '../../system/access';
import { TracefixError } from '../../system/errors';
import { pathsUpFrom, realPathOf } from '../../system/files';
import { plainLauncher, type Launcher, type LaunchOptions } from '../../system/launcher';
import { argvOf, type Command } from '../../system/recipe';
import { removeTree } from '../copy/copy-folders';
import { guardEnvironment, guardsFor, toolCaches } from './guards';
import { LinuxSandbox } from './linux';
import { warmUpSandbox } from './linux-helper';
import { MacSandbox } from './macos';
import { readRefusals, refusalLog } from './refusals';
import { SandboxUnavailable, type Layer, type Permit, type Sandbox, type SandboxLauncher } from './sandbox';

/** The launches of one run. They share its private files, and nothing of an earlier run. */
export interface ContainedRun extends Launcher {
  /** What the user has allowed this run, in the spelling of `parseTarget`. */
  readonly allowed: readonly string[];
  refusals(): Promise<Access[]>;
  /** For a call that Tracefix itself refused, as a page's. */
  noteRefusedCall(target: string): void;
  /** The ports on which the latest command listens. Undefined unless it has a network of its own. */
  listeningInside(): Promise<number[] | undefined>;
}

export interface RunPlace {
  /** Allowed by the user, in the spelling of `parseTarget`. */
  readonly allowed?: readonly string[];
  /** The project, since programs like to write beside it. */
  readonly project?: string;
  /** Further folders of Tracefix's own. */
  readonly own?: readonly string[];
  readonly layers?: readonly Layer[];
}

/** Why this machine has no sandbox, once a launch has shown it. */
let unavailable: string | undefined;
let isTested = false;

export function whyNoSandbox(): string | undefined {
  if (process.env.TRACEFIX_SANDBOX === 'off') return 'TRACEFIX_SANDBOX is "off".';
  return ['linux', 'darwin'].includes(process.platform) ? unavailable : 'This system has none.';
}

function systemSandbox(folder: string): Sandbox {
  return process.platform === 'darwin' ? new MacSandbox() : new LinuxSandbox(path.join(folder, 'caches'));
}

const doNothing = (cwd: string): [Command, LaunchOptions] => [
  { kind: 'argv', argv: ['true'] },
  { cwd, env: { PATH: '/usr/bin:/bin' }, timeoutMs: 60_000 },
];

/** Keeps runs from touching anything real: with the system's sandbox where it works, and the guards everywhere. */
export class Containment {
  private readonly system: Sandbox;
  private runs = 0;
  private cleaned: Promise<unknown> = Promise.resolve();

  /** `folder` is Tracefix's own. Runs write in it for real. */
  constructor(private readonly folder: string) {
    this.system = systemSandbox(folder);
    warmUpSandbox();
  }

  /** Undefined once it is known not to work. Every launch tests it before the command starts. */
  private get sandbox(): Sandbox | undefined {
    return whyNoSandbox() === undefined ? this.system : undefined;
  }

  /** Whether the sandbox can lay a private layer over this folder. Some file systems take none. */
  async canLayer(lower: string, signal: AbortSignal): Promise<boolean> {
    const { sandbox } = this;
    if (!sandbox?.hasPrivateWrites) return false;
    const permit = this.permitFor({});
    const upper = path.join(permit.folder, 'layer');
    const launcher = sandbox.launcher({ ...permit, layers: [{ lower, upper, at: upper, hidden: [] }] });
    return launcher.launch(...doNothing(this.folder), signal).then(
      ({ exitCode }) => exitCode === 0,
      () => (signal.throwIfAborted(), false),
    );
  }

  /** The run before it must have ended. */
  begin(place: RunPlace = {}): ContainedRun {
    return this.runWith(this.permitFor(place), place.allowed ?? []);
  }

  async dispose(): Promise<void> {
    await this.cleaned;
  }

  private permitFor({ allowed = [], project, own = [], layers = [] }: RunPlace): Permit {
    const last = this.runFolder();
    this.cleaned = this.cleaned.then(() => removeTree(last)).catch(() => undefined);
    this.runs += 1;
    const folder = this.runFolder();
    mkdirSync(path.join(folder, 'tmp'), { recursive: true });
    const programs = allowed.filter((target) => !addressOf(target) && !path.isAbsolute(target));
    // A bare name may be that of a file too.
    const named = programs.flatMap((name) => (project && realPathOf(path.join(project, name))) || []);
    return {
      folder,
      programs,
      paths: [this.folder, ...own, ...allowed.filter((target) => path.isAbsolute(target)), ...named],
      addresses: allowed.flatMap((target) => addressOf(target) ?? []),
      caches: toolCaches().map((cache) => realPathOf(cache) ?? cache),
      nearby: [tmpdir(), '/var/tmp', homedir(), ...pathsUpFrom(project ?? '/').slice(0, -1)],
      layers,
    };
  }

  private runFolder(): string {
    return path.join(this.folder, `run${this.runs}`);
  }

  private runWith(permit: Permit, allowed: readonly string[]): ContainedRun {
    const isFree = allowed.includes(everything);
    let launcher: SandboxLauncher = plainLauncher;
    let sandboxOutput = '';
    const launch: Launcher['launch'] = async (command, options, signal) => {
      const sandbox = isFree ? undefined : this.sandbox;
      const guards = isFree ? [] : guardsFor(sandbox);
      const guarded = { ...options, env: { ...options.env, ...guardEnvironment(guards, permit, options) } };
      launcher = sandbox?.launcher(permit) ?? plainLauncher;
      const refused =
        guards.includes('programs') && (await import('./unheld-programs')).refuseUnheld(command, guarded, permit);
      if (refused) return refused;
      if (sandbox) sandboxOutput += `\n${argvOf(command).join(' ')}\n`;
      // Kept as it comes, since a server is stopped and gives no result.
      const onOutput: LaunchOptions['onOutput'] = (text, stream) => {
        if (sandbox) sandboxOutput = (sandboxOutput + text).slice(-64 * 1024);
        options.onOutput?.(text, stream);
      };
      try {
        const result = await launcher.launch(command, { ...guarded, onOutput }, signal);
        isTested ||= sandbox !== undefined;
        return result;
      } catch (error) {
        if (!(error instanceof SandboxUnavailable)) throw error;
        if (permit.layers.length > 0)
          throw new TracefixError('copy-failed', `The sandbox stopped working: ${error.message}`, 'Try again.');
        unavailable = error.message;
        return launch(command, options, signal);
      }
    };
    return {
      launch,
      connect: (port): Socket => launcher.connect(port),
      listeningInside: () => launcher.listeningInside?.() ?? Promise.resolve(undefined),
      allowed,
      noteRefusedCall: (target) =>
        appendFileSync(refusalLog(permit.folder), `${JSON.stringify({ kind: 'network', target })}\n`),
      refusals: () => readRefusals(permit.folder, [...allowed, ...permit.paths], sandboxOutput),
    };
  }
}

/** The system's sandbox, if it works. Unless a launch has told already, this runs a command that does nothing. */
export async function findSandbox(
  signal: AbortSignal,
): Promise<Pick<Sandbox, 'name' | 'hasPrivateWrites'> | undefined> {
  if (!isTested && whyNoSandbox() === undefined) {
    const folder = await realpath(await mkdtemp(path.join(tmpdir(), 'tracefix-sandbox-')));
    const containment = new Containment(folder);
    try {
      await containment.begin().launch(...doNothing(folder), signal);
    } finally {
      await containment.dispose();
      await removeTree(folder);
    }
  }
  return whyNoSandbox() === undefined ? systemSandbox('') : undefined;
}
