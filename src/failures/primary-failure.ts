import { isInterrupt, type Failure } from './index';

/** The failure to start from: a report's first test or compiler error, else the exception that came last. */
export function primaryFailure(failures: readonly Failure[]): Failure | undefined {
  const real = failures.filter((failure) => !isInterrupt(failure));
  const located = real.filter((failure) => failure.location);
  const candidates = located.length > 0 ? located : real;
  const isCompilers = ({ type, frames }: Failure): boolean =>
    (type === null || /^TS\d+$/.test(type)) && frames.every((frame) => !frame.function);
  const firstTest = candidates.find((failure) => failure.test !== undefined);
  return firstTest ?? (candidates.every(isCompilers) ? candidates[0] : candidates.at(-1));
}
