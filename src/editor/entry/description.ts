import { makeFailure } from '../../failures';
import { noRerun, type Capture } from '../inbox/capture';
import { typedRecipe } from '../recipes/typed';
import { activeRoot } from '../workspace';

/** A problem in the user's own words, with the command that shows it if they know one. */
export function captureFromDescription(text: string, command: string): Capture {
  const message = text.trim();
  const line = command.trim();
  const cwd = activeRoot();
  return {
    failure: makeFailure({ language: 'unknown', type: null, message, text: message }),
    source: 'text',
    origin: 'description',
    label: line || 'Your description',
    cwd,
    rerun: line
      ? async () => ({ recipe: await typedRecipe(line, cwd) })
      : noRerun('The description came with no command, so the fix was not tested. Give a command to verify it.'),
  };
}
