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
