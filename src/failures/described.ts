import { cleanText, makeFailure, parseFailures, type Failure } from './index';
import { TracefixError } from '../system/errors';
import { primaryFailure } from './primary-failure';

/** Longer text with no failure in it is a healthy log, not a description. */
export const longestDescription = 4000;

/**
 * The failure that a text shows, or else the text as a description. Words alone are `usable` when a model can read
 * them, or a command can show the failure.
 */
export function failureInText(
  text: string,
  usable: boolean,
  failures: readonly Failure[] = parseFailures(text),
): { failure: Failure; origin: 'output' | 'description' } {
  const printed = primaryFailure(failures);
  if (printed) return { failure: printed, origin: 'output' };
  const message = cleanText(text).trim();
  if (usable && message && message.length <= longestDescription) {
    return { failure: makeFailure({ language: 'unknown', type: null, message, text: message }), origin: 'description' };
  }
  throw new TracefixError(
    'no-failure-in-text',
    'No failure was found in the text.',
    'Give the whole traceback or error output. A short description works too, with a model or a command.',
  );
}
