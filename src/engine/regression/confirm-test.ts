import { TracefixError } from '../../system/errors';
import { confirmation } from '../../verify/conclusion';
import { awaitsConfirmation } from '../../verify/verdict';
import type { Result } from '../events';
import type { SavedInvestigation } from '../history/record';
import { standingOf } from '../history/standing';
import { writeRecord } from '../history/store';

/** The result once the user has said that its regression test is what they meant. Any other result stays as it is. */
export function confirmTest(result: Result): Result {
  const { verdict, regressionTest } = result;
  if (!verdict || !regressionTest || !awaitsConfirmation(verdict)) return result;
  const confirmed = { ...verdict, ...confirmation(verdict) };
  const { outcome, reason } = confirmed;
  return { ...result, outcome, reason, verdict: confirmed, regressionTest: { ...regressionTest, isConfirmed: true } };
}

/** The same for a saved investigation, which is stored again. Nothing is run. */
export async function confirmSavedTest(record: SavedInvestigation): Promise<SavedInvestigation> {
  const { id, regressionTest, outcome } = record;
  if (regressionTest?.isConfirmed && outcome === 'verified') return record;
  if (!regressionTest || !awaitsConfirmation(record)) {
    const message = `That investigation is ${outcome}, and has no test that waits for your confirmation.`;
    throw new TracefixError('nothing-to-confirm', message, `To see why: tracefix history show ${id}`);
  }
  if ((await standingOf(record)) === 'stale') {
    const message = 'The code has changed since that test was run.';
    throw new TracefixError('out-of-date', message, 'Run "tracefix fix" again, with --regression-test.');
  }
  const confirmed = { ...record, ...confirmation(record), regressionTest: { ...regressionTest, isConfirmed: true } };
  await writeRecord(confirmed);
  return confirmed;
}
