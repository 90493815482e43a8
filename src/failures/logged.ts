import type { Failure } from './failure';
import { parseFailures } from './index';

/** The exception that a Python runner quotes in a failed test's report, from the log or the output that it captured. */
export function exceptionInReport({ test, text }: Failure): Failure | undefined {
  const captured = test === undefined ? -1 : text.search(/^-+ Captured \w+ \w+ -+$|^Std(?:err|out):$/m);
  return captured < 0 ? undefined : parseFailures(text.slice(captured)).findLast(({ location }) => location);
}

/**
 * An exception that was printed beside a failed check, as a server logs one before it answers 500.
 * `others` are the failures of the same run.
 */
export function loggedException(failure: Failure, others: readonly Failure[] = []): Failure | undefined {
  const isCheck = ({ test, type }: Failure): boolean => test !== undefined || /assert/i.test(type ?? '');
  if (!isCheck(failure)) return undefined;
  return exceptionInReport(failure) ?? others.find((other) => other.location && !isCheck(other));
}
