import { realpathSync } from 'node:fs';
import { keyFromEnvironment } from '../engine/api-key';
import type { Result } from '../engine/events';
import { describeRisk, type Trial } from '../engine/judge';
import type { Ports } from '../engine/ports';
import { recoverFromKills } from '../engine/start-up';
import { problemOf } from '../engine/summary';
import type { Failure } from '../failures';
import { applyPatch } from '../patch';
import { createModel } from '../providers';
import { TracefixError, describeError } from '../system/errors';
import { createRedactor } from '../system/redaction';
import { printJson, resultJson } from './json';
import { exitStatus, type Options } from './options';
import { findProjectRoot } from './project-root';
import { printProgress, renderDiff, renderResult } from './render';
import { canPrompt, colorsFor, confirm, plain } from './terminal';

/** What `run`, `fix` and `verify` share: the project, the ports and the way that a result is handed over. */
export interface Job {
  readonly cwd: string;
  readonly trial: Trial;
  readonly ports: Ports;
  readonly options: Options;
  readonly signal: AbortSignal;
}

export async function startJob(
  argv: readonly string[],
  folder: string,
  options: Options,
  signal: AbortSignal,
): Promise<Job> {
  const { provider, baseUrl, model } = options;
  if (provider === 'none' && (baseUrl ?? model) !== undefined) {
    printProgress({ kind: 'progress', message: 'The provider is none, so --base-url and --model have no effect.' });
  }
  const apiKey = keyFromEnvironment(provider, baseUrl);
  const ports: Ports = {
    model: createModel({ provider, baseUrl, model, apiKey }),
    emit: printProgress,
    approveRisks: riskApprover(options, signal),
    secrets: apiKey ? [apiKey] : [],
  };
  for (const message of await recoverFromKills()) printProgress({ kind: 'progress', message });
  const cwd = realpathSync(folder);
  const trial: Trial = {
    project: { root: findProjectRoot(cwd), overlay: new Map() },
    recipe: argv.length > 0 ? { command: { kind: 'argv', argv }, cwd, env: {} } : null,
    noRecipeReason: 'No command was given, so the patch was not run. Add the failing command after "--".',
    suite: options.suite ? { kind: 'shell', line: options.suite } : undefined,
    timeoutMs: options.timeout * 1000,
  };
  return { cwd, trial, ports, options, signal };
}

function riskApprover(options: Options, signal: AbortSignal): Ports['approveRisks'] {
  if (options.allowRisky) return () => Promise.resolve(true);
  if (!canPrompt()) return undefined;
  return (risks, patch) => {
    const listed = plain(risks.map((risk) => `  ${describeRisk(risk)}`).join('\n'));
    process.stderr.write(`\n${renderDiff(patch, colorsFor(process.stderr))}\n\n${listed}\n`);
    return confirm('A copy is no sandbox. Run this patch?', signal);
  };
}

export interface Handover {
  readonly applied: boolean;
  /** Set when something besides the failure decides the exit status. */
  readonly status?: number;
}

/** Prints the result, and applies its patch if the user asks. */
export async function handOver(job: Job, result: Result, offerApply: boolean): Promise<Handover> {
  const { options, trial, ports, signal } = job;
  const { patch, outcome } = result;
  if (!options.json) process.stdout.write(renderResult(result, colorsFor(process.stdout)));
  const asks = offerApply && !options.apply && !options.json && canPrompt() && outcome !== 'refuted';
  const wanted =
    patch && (asks ? await confirm(`\nApply this ${outcome} patch?`, signal) : options.apply && outcome === 'verified');

  let { problem } = result;
  let applied = false;
  let status: number | undefined = problem?.code.startsWith('config-') && !patch ? exitStatus.refused : undefined;
  try {
    if (wanted) await applyPatch(trial.project, patch);
    applied = wanted === true;
  } catch (error) {
    if (!(error instanceof TracefixError)) throw error;
    process.stderr.write(`tracefix: ${plain(describeError(error))}\n`);
    problem = problemOf(error);
    status = exitStatus.failureRemains;
  }

  if (options.json) {
    const { root } = trial.project;
    const redactor = await createRedactor({ root, env: process.env, secrets: [...(ports.secrets ?? [])] });
    printJson(resultJson({ ...result, problem }, { root, applied, redact: (text) => redactor.redact(text) }));
  } else if (patch && applied) {
    process.stdout.write(`Applied to ${plain(patch.changes.map((change) => change.path).join(', '))}.\n`);
  } else if (patch) {
    const hint = outcome === 'verified' && !asks && !options.apply ? ' Pass --apply to write the patch.' : '';
    process.stdout.write(`No file was changed.${hint}\n`);
  }
  return { applied, status };
}

/** Hands over the result of `run` or `fix`. They succeed only by leaving the command passing. */
export async function finishRepair(job: Job, result: Result): Promise<number> {
  const { applied, status } = await handOver(job, result, true);
  const { before, after } = result.verdict ?? {};
  // A pipe can hide failing tests from the status. An old error that the program logs and survives is no failure.
  const isSurvived = ({ test }: Failure): boolean => test === undefined && before?.exitCode !== 0;
  const passes = after?.exitCode === 0 && after.failures.every(isSurvived);
  return (
    status ?? (result.outcome === 'no-failure' || (applied && passes) ? exitStatus.done : exitStatus.failureRemains)
  );
}
