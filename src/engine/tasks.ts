// Whole jobs from plain values to the public report, for the hosts that have no user at hand: the library and MCP.
import { realpath } from 'node:fs/promises';
import { patchFromDiff } from '../patch';
import { parseTarget } from '../system/access';
import { TracefixError } from '../system/errors';
import { secretsOf } from '../system/http-request';
import { pathWithin } from '../system/project';
import { findProjectRoot } from '../context/project-root';
import type { Command } from '../system/recipe';
import { redactDeeply } from '../system/redact-deeply';
import { parseReplay } from '../run/server/parse-request';
import type { Budget } from './budget';
import { failureInText } from '../failures/described';
import type { Result } from './events';
import { findFailure } from './find-failure';
import { investigateWith } from './investigate';
import type { RunSetup } from '../verify/goal';
import { withVerifier } from '../verify/verifier';
import type { Ports } from './ports';
import { resultJson, type Report } from './report';
import { redactorFor } from './redactor';
import { verifyChanges } from './verify-changes';
import { verifyPatch } from './verify-patch';

export interface Task {
  /** Where the command runs. The project is found from here. The default is the current folder. */
  readonly cwd?: string;
  /** A program with its arguments, or a line for the shell. Giving it is permission to run it, and the tests, on a copy. */
  readonly command?: readonly string[] | string;
  readonly env?: Readonly<Record<string, string | null>>;
  /** The project's test command, in place of the one that Tracefix finds. */
  readonly suite?: readonly string[] | string;
  /** The real things that runs may touch: `HOST:PORT`, a path, a program's name, or `all`. */
  readonly allow?: readonly string[];
  /** For a command that starts a server: the request that fails, as a URL, a curl line or a .http file. */
  readonly request?: string;
  /** For a command that starts a server: the URL of a page to load in a headless browser. */
  readonly page?: string;
  /** For each run. */
  readonly timeoutMs?: number;
}

export interface DebugTask extends Task {
  /** A traceback, a log or a description. Without it, the failure is what the command does on the copy. */
  readonly error?: string;
  /** Have the model write a test of the failure. Asking is permission to run it on the copy. */
  readonly regressionTest?: boolean;
  /** Whether to search the history for the change that broke the command. By default it is searched if that is quick. */
  readonly bisect?: boolean;
  readonly budget?: Partial<Budget>;
}

export interface VerifyTask extends Task {
  /** A unified diff that is not applied yet. Without one, the working tree's changes are judged. */
  readonly patch?: string;
  /** With no patch: the commit that the changes are counted from. The default is HEAD. */
  readonly against?: string;
  readonly command: readonly string[] | string;
}

function commandOf(given: Task['command']): Command | undefined {
  if (!given?.length) return undefined;
  return typeof given === 'string' ? { kind: 'shell', line: given } : { kind: 'argv', argv: given };
}

async function setupOf(task: Task): Promise<RunSetup & { readonly cwd: string }> {
  const { env = {}, timeoutMs } = task;
  const cwd = await realpath(task.cwd ?? '.').catch(() => {
    throw new TracefixError('usage', `There is no folder ${task.cwd}.`, "Give the project's folder as cwd.");
  });
  const command = commandOf(task.command);
  const root = findProjectRoot(cwd);
  const replay = await parseReplay(task, { cwd, within: root }, command !== undefined);
  return {
    cwd,
    project: { root, overlay: new Map() },
    recipe: command ? { command, cwd, env, ...(replay && { replay }) } : null,
    noRecipeReason: 'No command was given, so the patch was not run.',
    suite: commandOf(task.suite),
    timeoutMs,
  };
}

async function report(result: Result, { project: { root } }: RunSetup, task: Task, ports: Ports): Promise<Report> {
  const redactor = await redactorFor({ root, env: task.env }, ports.secrets);
  return resultJson(result, redactor, { root });
}

function portsFor(task: Task, setup: RunSetup & { readonly cwd: string }, given: Ports): Promise<Ports> {
  const allowed = task.allow?.map((target) => parseTarget(target, setup.cwd));
  const secrets = [...(given.secrets ?? []), ...secretsOf(setup.recipe?.replay)];
  return withRedactedVerdicts({ ...given, allowed, secrets }, setup, task);
}

/** A verdict holds the program's output, and these hosts hand their events on. */
async function withRedactedVerdicts(ports: Ports, { project: { root } }: RunSetup, { env }: Task): Promise<Ports> {
  const { emit, secrets } = ports;
  if (!emit) return ports;
  const redactor = await redactorFor({ root, env }, secrets);
  return {
    ...ports,
    emit: (event) =>
      emit(event.kind === 'judged' ? { ...event, verdict: redactDeeply(event.verdict, redactor) } : event),
  };
}

/** Finds and tries a fix. Nothing runs in the project's own folder, and none of its files changes. */
export async function debugTask(task: DebugTask, given: Ports, signal: AbortSignal): Promise<Report> {
  const { error, env = {}, budget, regressionTest: wantsTest } = task;
  const approveCommand: Ports['approveCommand'] = ({ patch }) => Promise.resolve(patch !== undefined);
  const setup = await setupOf(task);
  const ports = await portsFor(task, setup, wantsTest ? { ...given, approveCommand } : given);
  const result = await withVerifier(ports, async (verifier) => {
    const start =
      error === undefined
        ? await findFailure(verifier, setup, signal)
        : failureInText(error, Boolean(ports.model ?? setup.recipe));
    if ('outcome' in start) return start;
    const wishes = {
      env,
      budget,
      wantsTest,
      bisect: task.bisect,
      testEnvironment: { env },
      fixAll: error === undefined,
    };
    return investigateWith(verifier, { ...setup, ...start, ...wishes }, ports, signal);
  });
  return report(result, setup, task, ports);
}

/** Judges a diff from anyone, or the working tree's changes, on a copy. */
export async function verifyTask(task: VerifyTask, given: Ports, signal: AbortSignal): Promise<Report> {
  const setup = await setupOf(task);
  const ports = await portsFor(task, setup, given);
  if (!setup.recipe)
    throw new TracefixError('usage', 'A patch cannot be verified without a command.', 'Give the one that fails.');
  const { against } = task;
  if (task.patch === undefined)
    return report(await verifyChanges({ ...setup, against }, ports, signal), setup, task, ports);
  if (against !== undefined)
    throw new TracefixError(
      'usage',
      'A patch is checked against the files as they are now.',
      'Give either patch or against.',
    );
  const patch = await patchFromDiff(setup.project, task.patch, { folder: pathWithin(setup.project.root, setup.cwd) });
  return report(await verifyPatch({ ...setup, patch }, ports, signal), setup, task, ports);
}
