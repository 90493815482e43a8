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
import type { Redactor } from '../system/redaction';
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
import { verifyGivenPatch } from './verify-patch';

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

type TaskSetup = RunSetup & { readonly cwd: string };

function commandOf(given: Task['command']): Command | undefined {
  if (!given?.length) return undefined;
  return typeof given === 'string' ? { kind: 'shell', line: given } : { kind: 'argv', argv: given };
}

async function setupOf(task: Task): Promise<TaskSetup> {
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

/** Does the work of a task, with no secret in its events or its report. */
async function runTask(
  task: Task,
  given: Ports,
  work: (setup: TaskSetup, ports: Ports) => Promise<Result>,
): Promise<Report> {
  const setup = await setupOf(task);
  const { root } = setup.project;
  const allowed = task.allow?.map((target) => parseTarget(target, setup.cwd));
  const secrets = [...(given.secrets ?? []), ...secretsOf(setup.recipe?.replay)];
  const newRedactor = (): Promise<Redactor> => redactorFor({ root, env: task.env }, secrets);
  // A verdict holds the program's output, and these hosts hand their events on.
  const redactor = given.emit && (await newRedactor());
  const emit: Ports['emit'] = (event) =>
    given.emit?.(redactor && event.kind === 'judged' ? redactDeeply(event, redactor) : event);
  const result = await work(setup, { ...given, allowed, secrets, emit });
  // A new one also knows the secrets that the work has come upon.
  return resultJson(result, await newRedactor(), { root });
}

/** Finds and tries a fix. Nothing runs in the project's own folder, and none of its files changes. */
export function debugTask(task: DebugTask, given: Ports, signal: AbortSignal): Promise<Report> {
  const { error, env = {}, budget, bisect, regressionTest: wantsTest } = task;
  const wishes = { env, budget, wantsTest, bisect, testEnvironment: { env }, fixAll: error === undefined };
  const approveCommand: Ports['approveCommand'] = ({ patch }) => Promise.resolve(patch !== undefined);
  return runTask(task, wantsTest ? { ...given, approveCommand } : given, (setup, ports) =>
    withVerifier(ports, async (verifier) => {
      const start =
        error === undefined
          ? await findFailure(verifier, setup, signal)
          : failureInText(error, Boolean(ports.model ?? setup.recipe));
      return 'outcome' in start ? start : investigateWith(verifier, { ...setup, ...start, ...wishes }, ports, signal);
    }),
  );
}

/** Judges a diff from anyone, or the working tree's changes, on a copy. */
export function verifyTask(task: VerifyTask, given: Ports, signal: AbortSignal): Promise<Report> {
  const { patch: diff, against } = task;
  return runTask(task, given, async (setup, ports) => {
    if (!setup.recipe)
      throw new TracefixError('usage', 'A patch cannot be verified without a command.', 'Give the one that fails.');
    if (diff === undefined) return verifyChanges({ ...setup, against }, ports, signal);
    if (against !== undefined) {
      const message = 'A patch is checked against the files as they are now.';
      throw new TracefixError('usage', message, 'Give either patch or against.');
    }
    const patch = await patchFromDiff(setup.project, diff, { folder: pathWithin(setup.project.root, setup.cwd) });
    return verifyGivenPatch({ ...setup, patch }, ports, signal);
  });
}
