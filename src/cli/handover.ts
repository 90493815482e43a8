import { awaitsConfirmation, problemOf, type Result } from '../engine/api';
import { resultJson, redactorFor } from '../engine/api/report';
import { assertExpected, describeError } from '../system/errors';
import type { CommandJob } from './job';
import { exitStatus } from './options';
import { renderResult } from './render';
import { renderHeadline } from './render-verdict';
import { canPrompt, colorsFor, confirm, plain, print, printJson, printNotice } from './terminal';

export interface Handover {
  readonly applied: boolean;
  /** Set when something besides the failure decides the exit status. */
  readonly status?: number;
}

/** When a patch is written: after a question too, only with `--apply`, or never, since the files hold it. */
type Applying = 'offered' | 'on-flag' | 'in-place';

const asksToApply = ({ options }: CommandJob, { outcome }: Result): boolean =>
  !options.apply && !options.json && canPrompt() && outcome !== 'refuted';

/** Prints the result. Where it lacks only the user's word on its regression test, a terminal asks for that. */
async function present({ options, setup, signal }: CommandJob, result: Result, id?: string): Promise<Result> {
  const colors = colorsFor(process.stdout);
  print(renderResult(result, colors, { root: setup.project.root, verbose: options.verbose }));
  const { verdict, regressionTest } = result;
  if (!verdict || !regressionTest || !awaitsConfirmation(verdict)) return result;
  if (!canPrompt()) {
    if (id) print(`\nIf this test is what you meant: tracefix history confirm ${id}\n`);
    return result;
  }
  if (!(await confirm(`\nIs ${plain(regressionTest.path)} the test that you meant?`, signal))) return result;
  const { confirmSavedTest, confirmTest, loadInvestigation } = await import('../engine/api/history');
  if (id) await confirmSavedTest(await loadInvestigation(id));
  const confirmed = confirmTest(result);
  print(`${renderHeadline(confirmed, colors)}\n`);
  return confirmed;
}

/** Prints the result, and applies its patch if the user asks. */
export async function handOver(job: CommandJob, found: Result, applying: Applying, id?: string): Promise<Handover> {
  const { options, setup, ports, signal } = job;
  const result = options.json ? found : await present(job, found, id);
  const { patch, outcome } = result;
  const asks = applying === 'offered' && asksToApply(job, result);
  const wanted =
    patch && (asks ? await confirm(`\nApply this ${outcome} patch?`, signal) : options.apply && outcome === 'verified');

  let { problem } = result;
  let applied = false;
  let status: number | undefined = problem?.code.startsWith('config-') && !patch ? exitStatus.refused : undefined;
  try {
    if (wanted) await (await import('../patch/apply')).applyPatch(setup.project, patch);
    applied = wanted === true;
  } catch (error) {
    assertExpected(error);
    printNotice(describeError(error));
    problem = problemOf(error);
    status = exitStatus.failureRemains;
  }

  if (options.json) {
    const { root } = setup.project;
    const redactor = await redactorFor({ root }, ports.secrets);
    printJson({ ...(await resultJson({ ...result, problem }, redactor, { root, applied })), id });
  } else if (patch && applied) {
    print(`\nApplied to ${plain(patch.changes.map((change) => change.path).join(', '))}.\n`);
  } else if (patch && applying !== 'in-place') {
    const hint = outcome === 'verified' && !options.apply ? howToApply(asks, id) : '';
    print(`\nThe fix was not applied.${hint}\n`);
  }
  return { applied, status };
}

function howToApply(wasAsked: boolean, id: string | undefined): string {
  if (id) return ` To apply it: tracefix history apply ${id}`;
  return wasAsked ? '' : ' Pass --apply to write the patch.';
}
