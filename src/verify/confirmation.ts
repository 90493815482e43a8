// For a bug described in words, only the user can say that a test written by a model tests what they meant.
import type { Check, Verdict } from './verdict';

export const confirmedCheck: Check = {
  name: 'reproduced',
  status: 'passed',
  detail: 'The new test fails, and you confirmed that it tests what you meant.',
};
export const confirmedReason = 'The new test that you confirmed fails without the fix and passes with it.';

/** Whether the user's word is all that a verdict lacks. After any other doubt about the reproduction, no patch is run. */
export function awaitsConfirmation({ checks }: Pick<Verdict, 'checks'>): boolean {
  return (
    checks.length > 0 && checks.every(({ name, status }) => status === (name === 'reproduced' ? 'doubt' : 'passed'))
  );
}

/** What changes in a verdict that `awaitsConfirmation`, once the user has said that the test is what they meant. */
export function confirmation({
  checks,
}: Pick<Verdict, 'checks'>): Pick<Verdict, 'outcome' | 'reason' | 'proof' | 'checks'> {
  return {
    outcome: 'verified',
    reason: confirmedReason,
    proof: 'tests',
    checks: checks.map((check) => (check.name === 'reproduced' ? confirmedCheck : check)),
  };
}
