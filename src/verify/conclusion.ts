import type { Failure } from '../failures/failure';
import type { Patch } from '../patch/patch';
import type { Project } from '../system/project';
import type { Check, CheckName, Verdict } from './verdict';

export function skipped(name: CheckName, detail: string): Check {
  return { name, status: 'skipped', detail };
}

/** Only running the patch can refute it. Anything else short of five passes leaves it unverified. */
export function conclude(checks: readonly Check[]): Pick<Verdict, 'outcome' | 'reason' | 'checks'> {
  const refuting = checks.find(
    ({ name, status }) => status === 'failed' && (name === 'passes' || name === 'nothing-else-broke'),
  );
  if (refuting) return { outcome: 'refuted', reason: refuting.detail, checks };
  const unmet = checks.filter(({ status }) => status !== 'passed');
  const telling = unmet.find(({ status }) => status !== 'skipped') ?? unmet[0];
  if (telling) return { outcome: 'unverified', reason: telling.detail, checks };
  return {
    outcome: 'verified',
    reason: 'The failure was reproduced on a copy, and with the patch all five checks held.',
    checks,
  };
}

/** The verdict on a patch that was not run, given the first check and why the next three were not made. */
export async function verdictWithoutRun(
  input: { readonly project: Project; readonly patch: Patch; readonly failure: Failure | null },
  reproduced: Check,
  reason: string,
): Promise<Verdict> {
  const { judgeMasking } = await import('./masking');
  const { check, editedTests } = await judgeMasking({ ...input, coveredByAssertion: false });
  const unmade = (['passes', 'ran-the-patch', 'nothing-else-broke'] as const).map((name) =>
    skipped(name, name === 'passes' && reproduced.status === 'passed' ? reason : 'The patch was not run.'),
  );
  return { outcome: 'unverified', reason, checks: [reproduced, ...unmade, check], editedTests };
}

/** The verdict when nothing can be run. It still says whether the patch masks the failure. */
export function unverifiedVerdict(
  project: Project,
  patch: Patch,
  failure: Failure | null,
  reason: string,
): Promise<Verdict> {
  return verdictWithoutRun({ project, patch, failure }, skipped('reproduced', reason), reason);
}
