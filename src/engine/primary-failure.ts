import { cleanText, isInterrupt, makeFailure, type Failure } from '../failures';

/** The failure to start from: a report's first test or compiler error, else the exception that came last. */
export function primaryFailure(failures: readonly Failure[]): Failure | undefined {
  const real = failures.filter((failure) => !isInterrupt(failure));
  const located = real.filter((failure) => failure.location);
  const candidates = located.length > 0 ? located : real;
  const isReport = (failure: Failure): boolean => failure.test !== undefined || failure.frames.length <= 1;
  return (
    candidates.find((failure) => failure.test !== undefined) ??
    (candidates.every(isReport) ? candidates[0] : candidates.at(-1))
  );
}

const keptOutputLength = 4000;

/** Stands for a command that failed without printing anything that a parser knows. */
export function failureFromExit(ending: string, output: string): Failure {
  const text = cleanText(output.slice(-4 * keptOutputLength))
    .trim()
    .slice(-keptOutputLength);
  const lastLine = text.slice(text.lastIndexOf('\n') + 1).slice(0, 200);
  const message = `The command ${ending}${lastLine ? `: ${lastLine}` : ' and printed nothing.'}`;
  return makeFailure({ language: 'unknown', type: null, message, text: text || message });
}
