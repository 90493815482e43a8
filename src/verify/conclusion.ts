/* eslint-disable no-restricted-syntax -- This is the only place that decides an outcome. */
import type { Patch } from '../patch/patch';
import { reportOf } from '../run/copy-run';
import { distinct } from '../system/access';
import type { Baseline } from './checks/baseline';
import type { Findings } from './checks/candidate';
import type { Goal } from './goal';
import { checkNames, type Basis, type Check, type CheckName, type Verdict } from './verdict';

type Conclusion = Pick<Verdict, 'outcome' | 'reason' | 'proof'>;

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

function conclude(checks: readonly Check[], basis?: Basis): Conclusion {
  const objection = findObjection(checks);
  if (objection) return { ...objection, proof: null };
  return { outcome: 'verified', reason: basis?.summary ?? 'The failure is gone.', proof: basis?.proof ?? 'run' };
}

/** A verdict in which no check has been made. `detail` stays with those that never are. */
export function startVerdict(detail: string): Verdict {
  const checks = checkNames.map((name) => skipped(name, detail));
  return { ...conclude(checks), checks, editedTests: [] };
}

function replaceChecks(checks: readonly Check[], newer: readonly Check[] = []): Check[] {
  return checks.map((old) => newer.find(({ name }) => name === old.name) ?? old);
}

export function withFindings(verdict: Verdict, findings: Findings = {}): Verdict {
  const checks = replaceChecks(verdict.checks, findings.checks);
  const blocked = distinct([
    ...(verdict.blocked ?? []),
    ...(findings.blocked ?? []),
    ...checks.flatMap(({ needs = [] }) => needs),
  ]);
  const conclusion = conclude(checks, findings.basis ?? verdict.basis);
  const { laterFailure, ...revised } = { ...verdict, ...findings, ...conclusion, checks, blocked };
  return laterFailure && revised.outcome === 'unverified' ? { ...revised, laterFailure } : revised;
}

/** For a bug described in words, only the user can say that a test written by a model tests what they meant. */
export const testConfirmed = {
  checks: [
    {
      name: 'reproduced',
      status: 'passed',
      detail: 'The new test fails, and you confirmed that it tests what you meant.',
    },
  ],
  basis: { proof: 'tests', summary: 'The new test that you confirmed fails without the fix and passes with it.' },
} as const satisfies Findings;

/** What changes in a verdict or a record that `awaitsConfirmation`, once the user has said so. */
export function confirmation(given: Pick<Verdict, 'checks'>): Conclusion & Pick<Verdict, 'checks'> {
  const checks = replaceChecks(given.checks, testConfirmed.checks);
  return { ...conclude(checks, testConfirmed.basis), checks };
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
