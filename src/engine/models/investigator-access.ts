import { reduceLog } from '../../context';
import { startDebugger } from '../../debugger';
import { onlyReads, touchesSecret } from '../../debugger/survey/expressions';
import { describePause, surveyRun, type Survey } from '../../debugger/survey/survey';
import type { InvestigatorAccess } from '../../fixers/investigator/access';
import { describeAccess } from '../../system/access';
import { TracefixError } from '../../system/errors';
import type { CopyWork } from '../../verify/verifier';
import { findSuites } from '../../verify/suites/find-suites';
import { specOf } from '../../verify/suites/suite';
import type { CopyRunner, RunSpec } from '../../run/copy-runner';
import type { Repair } from '../repair';

const outputTokens = 2_000;
const mostSuites = 2;

/** The investigator's reach. What the user has not already agreed to run needs their permission. */
export function createInvestigatorAccess({
  request: setup,
  state,
  verifier,
  goal,
  context,
}: Repair): InvestigatorAccess {
  const { failure, patch } = state;
  const { ports, redactor } = context;
  const { askUser, pausedProgram, debugpy } = ports;
  const onCopy = async (work: CopyWork<string>, signal: AbortSignal): Promise<string> =>
    (await verifier.onCopy(goal, work, signal)) ?? 'Nothing may be run in this investigation.';
  const run = async (runner: CopyRunner, spec: RunSpec, signal: AbortSignal): Promise<string> => {
    const { exitCode, timedOut, output, blocked } = await runner.run({ ...spec, patch }, signal);
    const ending = timedOut ? 'It did not end in time.' : `Exit status ${exitCode ?? 'none'}.`;
    const refusals = blocked.map(
      (access) => ` It ${describeAccess(access)}, which Tracefix refused: that is not the bug.`,
    );
    return `${ending}${refusals.join('')}\n${reduceLog(redactor.redact(output), outputTokens)}`;
  };
  const approve = async (line: string, reason: string): Promise<void> => {
    if (await ports.approveCommand?.({ line, reason })) return;
    throw new TracefixError('not-approved', `The user did not allow this: ${line}`, 'Go on without it.');
  };
  const approveCode = async (expressions: readonly string[]): Promise<void> => {
    for (const code of expressions) {
      if (touchesSecret(code)) await approve(code, 'To evaluate it in the debugger. It may show the model a secret.');
      else if (!onlyReads(code)) await approve(code, 'To evaluate it in the debugger.');
    }
  };

  const runTests: CopyWork<string> = async (runner, { run: baseline }, signal) => {
    const near = failure.location ? [failure.location.file] : [];
    const suites = await findSuites(near, { runner, run: baseline ?? {}, signal }, setup.suite);
    const outputs: string[] = [];
    for (const suite of suites.slice(0, mostSuites)) outputs.push(await run(runner, specOf(runner, suite), signal));
    return outputs.join('\n\n') || 'The project has no tests that Tracefix can find.';
  };
  const runCommand: CopyWork<string> = (runner, { reproduction }, signal) =>
    run(runner, reproduction?.spec ?? runner.spec, signal);
  const debug =
    (request: Survey): CopyWork<string> =>
    async (runner, { reproduction }, signal) => {
      const inCopy = await runner.recipeInCopy({ ...(reproduction?.spec ?? runner.spec), patch }, signal);
      const { root } = runner.copy;
      const program = await startDebugger({ ...inCopy, root, debugpy, lifetimeMs: runner.timeoutMs }, signal);
      try {
        return runner.paths.toOriginal(await surveyRun(program, root, request, runner.timeoutMs));
      } finally {
        await program.stop();
      }
    };

  const copy: InvestigatorAccess['copy'] = {
    runKnown: (which, signal) => onCopy(which === 'tests' ? runTests : runCommand, signal),
    async runOther(line, reason, signal) {
      await approve(line, reason);
      const command = { kind: 'shell', line } as const;
      return onCopy((runner, _, either) => run(runner, { command, cwd: runner.recipe.cwd, seed: 1 }, either), signal);
    },
    async debug(request, signal) {
      await approveCode([...request.expressions, ...(request.condition ? [request.condition] : [])]);
      return onCopy(debug(request), signal);
    },
  };
  const inspectPaused: InvestigatorAccess['inspectPaused'] =
    pausedProgram &&
    (async (expressions) => {
      await approveCode(expressions);
      return describePause(pausedProgram, setup.project.root, expressions);
    });
  return { askUser, inspectPaused, ...(setup.recipe && { copy }) };
}
