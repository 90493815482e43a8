import { cleanText, headline } from '../../failures';
import type { Failure } from '../../failures/failure';
import type { CopyRun } from '../../run/copy-run';
import type { Exchange } from '../../run/server/exchange';

const namesShown = 5;

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function list(names: Iterable<string>): string {
  const all = [...names];
  const rest = all.length - namesShown;
  return all.slice(0, namesShown).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

export function describeFailure(failure: Failure): string {
  const place = failure.location && `${failure.location.file.split(/[\\/]/).at(-1)}:${failure.location.line}`;
  return headline(failure) + (place ? ` (${place})` : '');
}

export function describeReply({ request, reply, problem = 'gave no reply' }: Exchange): string {
  return reply ? `answers ${request} with ${reply.status}` : problem;
}

export function describeStatus(run: CopyRun): string {
  if (run.exchange) return describeReply(run.exchange);
  return run.exitCode === null ? 'is ended by a signal' : `exits with status ${run.exitCode}`;
}

export function lastLine(run: CopyRun): string | undefined {
  return cleanText(run.output.slice(-4000)).trimEnd().split('\n').at(-1)?.trim().slice(0, 200) || undefined;
}

/** How far a run got before the time limit ended it, or a server before it failed to reply. */
export function describeTimeout(run: CopyRun, timeoutMs: number): string {
  const line = lastLine(run);
  const progress = line ? `The last line that it printed was "${line}".` : 'It printed nothing.';
  if (run.exchange?.problem) return `${run.exchange.problem}. ${progress}`;
  return `did not end within the limit of ${timeoutMs / 1000} s. ${progress}`;
}
