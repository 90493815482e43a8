import { cleanText, headline } from '../../failures';
import type { Failure } from '../../failures/failure';
import type { CopyRun } from '../../run/copy-run';
import { pathWithin } from '../../system/project';

const namesShown = 5;

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function list(names: Iterable<string>): string {
  const all = [...names];
  const rest = all.length - namesShown;
  return all.slice(0, namesShown).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** Such as " in packages/core". Empty for the project's root. */
export function inFolder(root: string, cwd: string): string {
  const folder = pathWithin(root, cwd);
  return folder ? ` in ${folder}` : '';
}

export function describeFailure(failure: Failure): string {
  const place = failure.location && `${failure.location.file.split(/[\\/]/).at(-1)}:${failure.location.line}`;
  return headline(failure) + (place ? ` (${place})` : '');
}

export function describeStatus({ words, exitCode }: CopyRun): string {
  return words?.ending ?? (exitCode === null ? 'is ended by a signal' : `exits with status ${exitCode}`);
}

/** The last of a run's failures, or else its status. */
export function describeEnding(run: CopyRun, failures = run.failures): string {
  const failure = failures.at(-1);
  return failure ? `fails with ${describeFailure(failure)}` : describeStatus(run);
}

export function lastLine(run: CopyRun): string | undefined {
  return cleanText(run.output.slice(-4000)).trimEnd().split('\n').at(-1)?.trim().slice(0, 200) || undefined;
}

/** How far a run got before the time limit ended it, or its runner gave up. */
export function describeTimeout(run: CopyRun): string {
  const line = lastLine(run);
  const problem = run.words?.problem ?? `did not end within the limit of ${run.timeoutMs / 1000} s`;
  return `${problem}. ${line ? `The last line that it printed was "${line}".` : 'It printed nothing.'}`;
}
