// The words that the panel and the command line share.

export const checkTitles = {
  reproduced: 'Reproduced',
  passes: 'Passes',
  'ran-the-patch': 'Ran the patch',
  'nothing-else-broke': 'Nothing else broke',
  'not-masked': 'Not masked',
} as const;

export function describeEnding(run: { readonly timedOut: boolean; readonly exitCode: number | null }): string {
  return run.timedOut ? 'timed out' : `exit status ${run.exitCode ?? 'none'}`;
}

export function describeUnwatched(terminals: readonly string[]): string {
  const names = terminals.map((name) => `"${name}"`).join(', ');
  return `Tracefix cannot see what runs in the terminal ${names}, since it started before the window was reloaded. Restart it to have it watched again, or paste its output.`;
}

/** What has become of a patch. `stale`: it is undecided, and the code has changed since its verdict. */
export type Standing = 'undecided' | 'accepted' | 'rejected' | 'stale';

interface Ending {
  readonly outcome: string;
  readonly standing?: Standing;
  readonly isInterrupted?: boolean;
}

/** How a saved investigation ended, in a few small letters. */
export function describeOutcome({ outcome, standing, isInterrupted }: Ending): string {
  if (!standing) return isInterrupted ? 'interrupted' : outcome;
  return standing === 'stale' ? `stale (was ${outcome})` : `${outcome}, ${standing}`;
}
