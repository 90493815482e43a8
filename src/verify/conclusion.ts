// The only place that decides an outcome.
import type { Patch } from '../patch/patch';
import { reportOf } from '../run/copy-run';
import { distinct } from '../system/access';
import type { Baseline } from './checks/baseline';
import type { Findings } from './checks/candidate';
import type { Goal } from './goal';
import { checkNames, type Basis, type Check, type CheckName, type Verdict } from './verdict';

export function skipped(name: CheckName, detail: string): Check {
  return { name, status: 'skipped', detail };
}

/** Only a full run of the patch can refute it. Undefined when every check has passed. */
function findObjection(checks: readonly Check[]): Pick<Verdict, 'outcome' | 'reason'> | undefined {
  const failed = (...names: CheckName[]): Check | undefined =>
    checks.find(({ name, status }) => status === 'failed' && names.includes(name));
  const notTried = checks.find(({ needs }) => needs) ?? failed('ran-the-patch');
  if (notTried) return { outcome: 'unverified', reason: notTried.detail };
  const refuting = failed('passes', 'nothing-else-broke');
  if (refuting) return { outcome: 'refuted', reason: refuting.detail };
  const unmet = checks.filter(({ status }) => status !== 'passed');
  const telling = unmet.find(({ status }) => status !== 'skipped') ?? unmet[0];
  return telling && { outcome: 'unverified', reason: telling.detail };
}

function conclude(checks: readonly Check[], basis?: Basis): Pick<Verdict, 'outcome' | 'reason' | 'proof'> {
  const objection = findObjection(checks);
  if (objection) return { ...objection, proof: null };
  return { outcome: 'verified', reason: basis?.summary ?? 'The failure is gone.', proof: basis?.proof ?? 'run' };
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
  const conclusion = conclude(checks, findings.basis ?? verdict.basis);
  const { laterFailure, ...revised } = { ...verdict, ...findings, ...conclusion, checks, blocked };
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
