// The only place that decides an outcome.
import type { Patch } from '../patch/patch';
import { reportOf } from '../run/copy-run';
import { distinct } from '../system/access';
import type { Baseline } from './checks/baseline';
import type { Findings } from './checks/candidate';
import type { Goal } from './goal';
import { checkNames, type Check, type CheckName, type Verdict } from './verdict';

export function skipped(name: CheckName, detail: string): Check {
  return { name, status: 'skipped', detail };
}

/** Only a full run of the patch can refute it. Anything else short of five passes leaves it unverified. */
function conclude(checks: readonly Check[]): Pick<Verdict, 'outcome' | 'reason'> {
  const refused = checks.find(({ needs }) => needs);
  if (refused) return { outcome: 'unverified', reason: refused.detail };
  const refuting = checks.find(
    ({ name, status }) => status === 'failed' && (name === 'passes' || name === 'nothing-else-broke'),
  );
  if (refuting) return { outcome: 'refuted', reason: refuting.detail };
  const unmet = checks.filter(({ status }) => status !== 'passed');
  const telling = unmet.find(({ status }) => status !== 'skipped') ?? unmet[0];
  if (telling) return { outcome: 'unverified', reason: telling.detail };
  return {
    outcome: 'verified',
    reason: 'The failure was reproduced on a copy, and with the patch all five checks passed.',
  };
}

/** A verdict in which no check has been made. `detail` stays with those that never are. */
export function startVerdict(detail: string): Verdict {
  const checks = checkNames.map((name) => skipped(name, detail));
  return { ...conclude(checks), checks, editedTests: [] };
}

export function withFindings(verdict: Verdict, findings: Findings = {}): Verdict {
  const checks = verdict.checks.map((old) => findings.checks?.find(({ name }) => name === old.name) ?? old);
  const blocked = distinct([
    ...(verdict.blocked ?? []),
    ...(findings.blocked ?? []),
    ...checks.flatMap(({ needs = [] }) => needs),
  ]);
  const { laterFailure, ...revised } = { ...verdict, ...findings, ...conclude(checks), checks, blocked };
  return laterFailure && revised.outcome === 'unverified' ? { ...revised, laterFailure } : revised;
}

/** The verdict on a patch that was not run. It still says whether the patch masks the failure. */
export async function verdictWithoutRun(
  patch: Patch,
  { project, failure }: Goal,
  { check: reproduced, run }: Baseline,
  reason = reproduced.detail,
): Promise<Verdict> {
  const { judgeMasking } = await import('./masking');
  const { check, editedTests } = await judgeMasking({ project, patch, failure, coveredByAssertion: false });
  const checks = [reproduced, check, ...(reproduced.status === 'passed' ? [skipped('passes', reason)] : [])];
  const findings = { checks, editedTests, before: run && reportOf(run) };
  return { ...withFindings(startVerdict('The patch was not run.'), findings), reason };
}
