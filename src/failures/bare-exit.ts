import { lastLines } from '../system/text';
import { cleanText, makeFailure, type Failure } from './index';

const keptOutputLength = 4000;

/** A shell reports a signal as 128 plus its number. */
function describeEnding(exitCode: number | null): string {
  return exitCode === null || (exitCode > 128 && exitCode < 160)
    ? 'The command was ended by a signal'
    : `The command exited with status ${exitCode}`;
}

function tailOf(output: string): string {
  return lastLines(cleanText(lastLines(output, 4 * keptOutputLength)).trim(), keptOutputLength);
}

const lastLineOf = (text: string): string => text.slice(text.lastIndexOf('\n') + 1).trim();

/** Stands for a command that failed without printing anything that a parser knows. */
export function failureFromExit(exitCode: number | null, output: string): Failure {
  const text = tailOf(output);
  const message = `${describeEnding(exitCode)}${text ? `: ${lastLineOf(text).slice(0, 200)}` : ' and printed nothing.'}`;
  return makeFailure({ language: 'unknown', type: null, message, text: text || message });
}

/** Whether a run ended as the one behind `failureFromExit` did: same status, same last words and no other failure. */
export function endsAlike(
  { message, text }: Failure,
  { exitCode, output, failures }: { exitCode: number | null; output: string; failures: readonly Failure[] },
): boolean {
  const steady = (words: string): string => words.replace(/\d+/g, '#');
  const sameStatus = [':', ' and'].some((next) => message.startsWith(describeEnding(exitCode) + next));
  // The two streams of a run can arrive in either order, so the line may be anywhere near the end.
  const sameWords = text === message || steady(tailOf(output)).includes(steady(lastLineOf(text)));
  return sameStatus && sameWords && failures.length === 0;
}
