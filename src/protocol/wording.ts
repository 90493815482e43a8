// The words that the panel and the command line share.

/** Each names what was looked at and claims nothing, so it is true beside any mark. */
export const checkTitles = {
  reproduced: 'Before the fix',
  passes: 'After the fix',
  'ran-the-patch': 'Which code ran',
  'nothing-else-broke': 'Rest of the project',
  'not-masked': 'Review of the diff',
} as const;

type CheckStatus = 'passed' | 'failed' | 'doubt' | 'skipped';
/** How a check is shown. `empty`: it had nothing to check. */
export type CheckMark = CheckStatus | 'empty';

export const markWords: Readonly<Record<CheckMark, string>> = {
  passed: 'passed',
  failed: 'failed',
  doubt: 'in doubt',
  skipped: 'not checked',
  empty: 'nothing to check',
};

export function markOf(check: { readonly status: CheckStatus; readonly nothingToCheck?: boolean }): CheckMark {
  return check.nothingToCheck ? 'empty' : check.status;
}

export function describePassed(amount: number): string {
  return `${amount} ${amount === 1 ? 'check' : 'checks'} passed`;
}

export const outcomeTitles = {
  verified: 'Verified',
  refuted: 'Refuted',
  unverified: 'Unverified',
  'no-fix': 'No fix',
  'no-failure': 'No failure',
} as const;

/** A reason as it reads after "Verified:". A name that starts it keeps its capital. */
export function afterColon(reason: string): string {
  return reason.replace(/^(The|There|This|It|An?|No|Nothing|Only|On|You|Your|With|Without|Memory)(?=[ ,])/, (word) =>
    word.toLowerCase(),
  );
}

interface RunStatus {
  readonly timedOut: boolean;
  readonly exitCode: number | null;
  readonly exchange?: {
    readonly request: string;
    readonly body?: string;
    readonly reply: { readonly status: number; readonly text: string } | null;
  };
}

/** A replayed request and its reply, a line for each. */
export function describeExchange({ exchange }: RunStatus): string[] {
  if (!exchange) return [];
  const { request, body = '', reply } = exchange;
  return [`${request} ${body}`.trim(), reply ? `${reply.status} ${reply.text}`.trim() : 'no reply'];
}

export const runTitles = {
  before: 'Output before the fix',
  after: 'Output after the fix',
  suiteAfter: "Output of the project's tests or checks",
} as const;

export function describeRunStatus(run: RunStatus): string {
  if (run.exchange) return `${run.exchange.request}: ${run.exchange.reply?.status ?? 'no reply'}`;
  return run.timedOut ? 'timed out' : `exit status ${run.exitCode ?? 'none'}`;
}

export function describeUnwatched(terminals: readonly string[]): string {
  const names = terminals.map((name) => `"${name}"`).join(', ');
  return `Tracefix cannot see what runs in the terminal ${names}, since it started before the window was reloaded. Restart the program so that Tracefix can see it, or paste its output.`;
}

/** What has become of a patch. `stale`: it is undecided, and the code has changed since its verdict. */
export type Standing = 'undecided' | 'accepted' | 'rejected' | 'stale';

interface InvestigationEnding {
  readonly outcome: string;
  readonly standing?: Standing;
  readonly isInterrupted?: boolean;
}

/** How a saved investigation ended, in a few small letters. */
export function describeOutcome({ outcome, standing, isInterrupted }: InvestigationEnding): string {
  if (!standing) return isInterrupted ? 'interrupted' : outcome;
  return standing === 'stale' ? `out of date (was ${outcome})` : `${outcome}, ${standing}`;
}
