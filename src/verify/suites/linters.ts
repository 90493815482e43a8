import { rewriteShellText } from '../../run/command-rewrites';
import type { CopyRun } from '../../run/copy-run';
import type { CopyRunner, RunSpec } from '../../run/copy-runner';
import { ScriptReader, shellLineOf } from '../../run/scripts';
import { pathWithin } from '../../system/project';
import { describeCommand, type Command } from '../../system/recipe';
import { argv, packageIn } from './suite';

const linter =
  /lint|\b(jshint|jscs|(semi)?standard|xo|prettier|biome|type-?check|format)\b|\btsc\b.*--noEmit|\brun(-s)? check\b/i;
const testRunner = /\b(jest|vitest|mocha|ava|tape?|jasmine)\b|--test\b/;
const testScript = /^(?:npm|pnpm|yarn) (?:run )?(?:test|t)(?: --silent| -s)*(?: --)?( [^;&|<>]*)?$/;
const start = ['npm', 'exec', '--call'];

/** The `pretest` and `test` scripts that a command runs, less their linters. Undefined when it has none to leave out. */
async function withoutLinters(runner: CopyRunner, command: Command, cwd: string): Promise<Command | undefined> {
  const given = testScript.exec(shellLineOf(command)?.line ?? describeCommand(command));
  const folder = pathWithin(runner.project.root, cwd);
  if (!given || folder === undefined) return undefined;
  const { pretest, test } = (await packageIn(runner, folder)).scripts;
  const steps = [pretest, test].flatMap((script) => script?.split(/\s+&&\s+/) ?? []);
  const kept: string[] = [];
  for (const line of steps) {
    // What a step runs in turn counts too, unless that includes the tests.
    const { commands } = await new ScriptReader().read({ kind: 'shell', line }, cwd);
    const text = commands.map((words) => words.join(' ')).join('\n');
    if (!linter.test(text) || testRunner.test(text)) kept.push(line);
  }
  if (kept.length === 0 || kept.length === steps.length) return undefined;
  return argv(...start, rewriteShellText(kept.join(' && ')) + (given[1] ?? ''));
}

export function leavesOutLinters({ recipe }: CopyRunner, { command }: RunSpec): boolean {
  return command !== recipe.command && describeCommand(command).startsWith(start.join(' '));
}

/** Where a linter stops a package's `test` script before any test, gives the run that gets to them, and else `run`. */
export async function getPastLinters(
  runner: CopyRunner,
  spec: RunSpec,
  run: CopyRun,
  runAgain: (spec: RunSpec) => Promise<CopyRun>,
): Promise<CopyRun> {
  const isStopped = run.exitCode !== 0 && !run.timedOut && run.tests.size === 0;
  const command = isStopped && (await withoutLinters(runner, run.command, spec.cwd));
  const other = command ? await runAgain({ ...spec, command }) : run;
  return other.tests.size > 0 || other.exitCode === 0 ? other : run;
}
