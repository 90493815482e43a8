import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { writeOverlay, writePatch } from '../patch/write-copy';
import type { Patch } from '../patch/patch';
import { recipeEnvironment } from '../system/environment';
import { orNothing, TracefixError } from '../system/errors';
import type { RequestReplay } from '../system/http-request';
import type { Launcher } from '../system/launcher';
import { pathWithin, type Project } from '../system/project';
import type { Command, Recipe } from '../system/recipe';
import { lastLines } from '../system/text';
import type { ContainedRun } from './containment/containment';
import { Permissions } from './containment/permissions';
import { bringCode, bringNamedFiles } from './copy/bring';
import { ProjectCopy } from './copy/project-copy';
import { rewriteArguments, rewriteShellText } from './command-rewrites';
import { managedEnvironment, probeCacheFor, runEnvironment } from './environment';
import { findInstall } from './installs';
import { OutputReader } from './output-reader';
import { PathMap } from './path-map';
import { redirectScripts } from './redirect-scripts';
import { runnerFor, type Runner } from './runner';
import { ScriptReader, shellLineOf } from './scripts';
import type { FollowUps } from './server/visit';
import { isTestRun, type CopyRun, type RunEnding } from './copy-run';

/** A command as it would run in the user's own folder. */
export interface PlacedCommand {
  readonly command: Command;
  readonly cwd: string;
}

export interface RunSpec extends PlacedCommand {
  readonly patch?: Patch;
  /** A verdict rests on this run, so it gets what the user has allowed. See `Permissions`. */
  readonly isDecisive?: boolean;
  /** Tracefix's own folders, in which the probes write. */
  readonly ownFolders?: readonly string[];
  /** Runs with equal seeds hash alike. */
  readonly seed: number;
  readonly stdin?: string;
  /** Set when the command starts a server, which is to get this request. */
  readonly replay?: RequestReplay;
  readonly followUps?: FollowUps;
  /** In place of the recipe's environment. */
  readonly env?: NodeJS.ProcessEnv;
  /** Asks Node which files it ran, which takes a moment. */
  readonly traceLoads?: boolean;
  /** Further probes to load. `NAME` stands for `tracefix_NAME.py` and `NAME.cjs`, which write to `CopyRunner.reports`. */
  readonly probes?: readonly string[];
  /** For the `values` probe in Node: look at every exception, however many, and record those with these messages. */
  readonly soughtMessages?: readonly string[];
  /** In place of the runner's limit, for the command itself. */
  readonly timeoutMs?: number;
  /** Ends the run as the time limit would. */
  readonly stop?: AbortSignal;
  readonly onOutput?: (text: string, stream: 'stdout' | 'stderr') => void;
  /** Changes the patched copy, given its root, before the run. */
  readonly tamper?: (root: string) => Promise<void>;
}

export function pathsOf(patch: Patch | undefined): string[] {
  return (patch?.changes ?? []).flatMap((change) => [change.path, ...(change.renamedFrom ? [change.renamedFrom] : [])]);
}

type Status = Pick<RunEnding, 'exitCode' | 'timedOut'>;

const loadReaders = (): Promise<typeof import('./readers')> => import('./readers');
const commandWords = (command: Command): readonly string[] => (command.kind === 'argv' ? command.argv : [command.line]);

/** Runs commands on the copy, each contained and from a clean start. One at a time. */
export class CopyRunner {
  private readonly env: NodeJS.ProcessEnv;
  readonly paths: PathMap;
  private managed?: NodeJS.ProcessEnv;

  constructor(
    readonly copy: ProjectCopy,
    readonly project: Project,
    readonly recipe: Recipe,
    readonly timeoutMs: number,
    readonly permissions = new Permissions(),
    private readonly onStart?: () => void,
  ) {
    this.env = recipeEnvironment(recipe);
    const { cwd, command, prepare } = recipe;
    const variables = [this.env.PWD, this.env.PYTHONPATH, ...Object.values(recipe.env)].map((value) => value ?? '');
    this.paths = new PathMap(copy, [
      cwd,
      ...commandWords(command),
      ...commandWords(prepare?.command ?? command),
      ...variables,
    ]);
  }

  static async create(project: Project, recipe: Recipe, timeoutMs: number, signal: AbortSignal): Promise<CopyRunner> {
    return new CopyRunner(await ProjectCopy.create(project.root, signal), project, recipe, timeoutMs);
  }

  /** Whether the recipe's command has real effects, so that it is not repeated, run in parts or run as a control. */
  get isRunSparingly(): boolean {
    return this.permissions.limitsRunsOf(this.recipe.command);
  }

  /** The first run of the recipe's own command. */
  get spec(): RunSpec {
    const { command, cwd, stdin, replay } = this.recipe;
    return { command, cwd, stdin, replay, seed: 1 };
  }

  /** Where the probes of the latest run wrote. The next run empties it. */
  get reports(): string {
    return path.join(this.copy.folder, 'reports');
  }

  /** Throws a TracefixError when the run cannot be made, or must not be. */
  async run(spec: RunSpec, signal: AbortSignal): Promise<CopyRun> {
    const { copy, reports } = this;
    const { env, ownReports, launcher, runner } = await this.setUp(spec, signal);
    if (spec.ownFolders) bringCode(copy);
    const reader = new OutputReader(this.paths);
    const timeoutMs = spec.timeoutMs || this.timeoutMs;
    const onStart = (): void => {
      // Its error comes up again below.
      loadReaders().catch(() => undefined);
      this.onStart?.();
    };
    const launch = (by: Launcher, step: PlacedCommand & Partial<RunSpec>): Promise<Status> => {
      const { command, cwd } = this.inCopy(step);
      const options = {
        cwd,
        env: { ...env, PWD: cwd },
        stdin: step.stdin,
        ownFolders: spec.ownFolders,
        timeoutMs: step.timeoutMs ?? this.timeoutMs,
        onStart,
        onOutput(text: string, stream: 'stdout' | 'stderr'): void {
          reader.push(text, stream);
          step.onOutput?.(text, stream);
        },
      };
      const ending = spec.stop ? AbortSignal.any([signal, spec.stop]) : signal;
      return by.launch(command, options, ending).catch((error: unknown) => {
        if (spec.stop?.aborted && !signal.aborted) return { exitCode: null, timedOut: true };
        // The patch may have removed the program, or its right to run.
        if (!spec.patch || !(error instanceof TracefixError) || error.code !== 'command-not-started') throw error;
        reader.push(`${error.message}\n`, 'stderr');
        return { exitCode: 127, timedOut: false };
      });
    };

    const startedAt = performance.now();
    const built = this.recipe.prepare && (await launch(launcher, this.recipe.prepare));
    const { exitCode, timedOut } = built && built.exitCode !== 0 ? built : await launch(runner, { ...spec, timeoutMs });
    const durationMs = performance.now() - startedAt;
    const ending = runner.finish({ exitCode, timedOut, ...reader.end() });
    const { output, failures } = ending;
    if (copy.isLayer) await bringNamedFiles(copy, reports, this.paths.toCopy(output));
    const { readObservations, readRecordings } = await loadReaders();
    const observations = await readObservations({ reports, ownReports, output }, copy, this.paths);
    const values = spec.probes?.includes('values') && (await readRecordings(this, ending));
    if (isTestRun({ ...observations, failures })) this.permissions.noteTests(spec.command);
    const blocked = await launcher.refusals();
    return { ...ending, ...observations, ...values, command: spec.command, timeoutMs, durationMs, blocked };
  }

  /** Readies and builds the copy, and gives the spec as a recipe there, for a debugger or a profiler to launch. */
  async recipeInCopy(spec: RunSpec, signal: AbortSignal): Promise<{ recipe: Recipe; launcher: Launcher }> {
    const { env, launcher, runner } = await this.setUp(spec, signal);
    bringCode(this.copy);
    const { prepare, interpreter } = this.recipe;
    if (prepare) {
      const { command, cwd } = this.inCopy(prepare);
      const { exitCode, output } = await launcher.launch(command, { cwd, env, timeoutMs: this.timeoutMs }, signal);
      const message = `The build step failed on the copy: ${this.paths.toOriginal(lastLines(output, 500))}`;
      if (exitCode !== 0) throw new TracefixError('build-failed', message, 'Fix the build first.');
    }
    const { command, cwd } = this.inCopy(spec);
    const variables = Object.keys({ ...process.env, ...env }).map((name) => [name, env[name] ?? null] as const);
    const recipe = {
      command,
      cwd,
      env: { ...Object.fromEntries(variables), PWD: cwd },
      interpreter,
      stdin: spec.stdin,
    };
    return { recipe, launcher: runner };
  }

  /** The status of a question to one of the user's tools. It is asked in an empty folder, and runs no project code. */
  async ask(question: Pick<RunSpec, 'command' | 'env'>, signal: AbortSignal): Promise<number | null> {
    const env = { ...this.env, ...question.env, TRACEFIX_PROBE_REPORTS: undefined };
    const options = { cwd: this.copy.folder, env, timeoutMs: this.timeoutMs };
    const asked = this.copy.containment.begin().launch(question.command, options, signal);
    return (await orNothing(asked, signal))?.exitCode ?? null;
  }

  private async setUp(
    spec: RunSpec,
    signal: AbortSignal,
  ): Promise<{ env: NodeJS.ProcessEnv; ownReports: string[]; launcher: ContainedRun; runner: Runner }> {
    const { copy, project, recipe, paths, reports } = this;
    await this.arrangeFiles(spec.patch, signal);
    await spec.tamper?.(copy.root);
    const scripts = new ScriptReader((file) => copy.bring([file]));
    for (const step of [recipe.prepare, spec]) if (step) await scripts.read(step.command, paths.folderInCopy(step.cwd));
    const install = findInstall(scripts.commands);
    if (install) {
      const message = `The command runs "${install}", which would change your environment.`;
      const nextStep = 'Install first, then give a command that only runs the code.';
      throw new TracefixError('install-refused', message, nextStep);
    }
    await redirectScripts(copy, paths, recipe.cwd, scripts.files);
    const probeCache = probeCacheFor(copy);
    const allowed = this.permissions.take(spec.command, spec.patch, spec.isDecisive ?? false);
    const launcher = copy.containment.begin({
      allowed,
      layers: copy.layers(),
      project: copy.original,
      own: probeCache ? [probeCache] : [],
    });
    this.managed ??= await managedEnvironment(
      scripts.commands,
      launcher,
      { cwd: spec.cwd, env: this.env, timeoutMs: this.timeoutMs },
      signal,
    );

    await rm(reports, { recursive: true, force: true });
    await mkdir(reports);
    const runner = await runnerFor({ spec, project, launcher, paths, reports });
    const given = Object.entries({ ...this.env, ...this.managed, ...spec.env });
    const moved = Object.fromEntries(given.map(([name, value]) => [name, value && paths.toCopy(value)]));
    const env = runEnvironment(moved, copy, { ...spec, reports, probeCache, probes: runner.probes });
    // Given pytest's own option, the report goes where the user said. An old one there must not be mistaken for it.
    const ownReports = ownReportsOf(scripts.commands)
      .map((file) => path.resolve(paths.folderInCopy(spec.cwd), paths.toCopy(file)))
      .filter((file) => copy.contains(file));
    for (const file of ownReports) await rm(file, { force: true });
    return { env, ownReports, launcher, runner };
  }

  private async arrangeFiles(patch: Patch | undefined, signal: AbortSignal): Promise<void> {
    const { copy, project } = this;
    const touched = [...project.overlay.keys(), ...pathsOf(patch)];
    // Before, since the user may have saved them meanwhile; after, since they are about to differ.
    for (const file of touched) copy.markStale(file);
    await copy.reset(signal);
    for (const file of touched) copy.markStale(file);
    const outside = pathsOf(patch).find((file) => !copy.contains(file));
    if (outside !== undefined) {
      const message = `${outside} lies in an environment or behind a link, so it cannot be changed on a copy.`;
      throw new TracefixError('patch-leaves-copy', message, "Change only the project's own files.");
    }
    await writeOverlay(
      copy.root,
      new Map([...project.overlay].filter(([file]) => copy.contains(file))),
      project.encodings,
    );
    if (patch) await writePatch(copy.root, patch);
  }

  private inCopy({ command, cwd: original }: PlacedCommand): PlacedCommand {
    const { paths } = this;
    const cwd = paths.folderInCopy(original);
    if (pathWithin(this.copy.original, cwd) !== undefined) {
      const message = `${cwd} is not part of the copy, and Tracefix runs nothing in your own folder.`;
      throw new TracefixError('no-copy', message, 'Open the project by its real path.');
    }
    const moved = (text: string): string => (cwd === original ? paths.relativeToCopy(text, cwd) : text);
    const shell = shellLineOf(command);
    if (shell) return { command: shell.with(rewriteShellText(moved(paths.toCopyInShell(shell.line)))), cwd };
    const argv = rewriteArguments(commandWords(command).map((word) => moved(paths.toCopy(word))));
    return { command: { kind: 'argv', argv }, cwd };
  }
}

function ownReportsOf(commands: readonly (readonly string[])[]): string[] {
  return commands.flatMap((words) => /(?:^|\0)--junit-?xml[=\0]([^\0]+)/.exec(words.join('\0'))?.[1] ?? []);
}
