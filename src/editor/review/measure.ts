import { failureFromProfile } from '../../debugger/profiles/profile-failure';
import type { Engine, RunSetup } from '../../engine/api';
import { cleanText } from '../../failures';
import { TracefixError } from '../../system/errors';
import { limits } from '../../system/limits';
import { hangView, profileView } from './measurement-views';
import type { ReviewState } from './state';

export type Measure = 'hang' | 'cpu' | 'memory';

const shownOutputLength = 8000;
const commandNotFound =
  /^\S*sh: .*?(\S+): (?:command )?not found$|^\S*sh:.* command not found: (\S+)$|'(\S+)' is not recognized as /m;
const inputEnded = /^EOFError\b/m;
const unansweredPrompt = /[:?>] ?$/;

/** Runs the program once, in place, and shows what was seen. A fault that it finds becomes the review's failure. */
export async function measure(
  { findHang, profileProgram }: Engine,
  kind: Measure,
  { project, recipe, noRecipeReason, timeoutMs = limits.runMs }: RunSetup,
  state: ReviewState,
  signal: AbortSignal,
): Promise<void> {
  if (!recipe) throw new TracefixError('not-measured', noRecipeReason ?? '', 'Then try again.');
  state.showPatch(null);
  state.update({ hang: null, profile: null, output: null, diagnosis: null, steps: [] });
  state.update({ progress: 'Running the program' });
  let printed = '';
  const options = {
    root: project.root,
    timeoutMs,
    onProgress: (progress: string) => state.update({ progress }),
    onOutput: (text: string) => void (printed = (printed + text).slice(-shownOutputLength)),
  };
  const showOutput = (): string => {
    const output = cleanText(printed);
    state.update({ output: output.trimEnd() || null });
    return output;
  };

  if (kind === 'hang') {
    const report = await findHang(recipe, options, signal);
    const output = showOutput();
    if (report.kind === 'finished') refuseIfItNeverRan(output);
    state.measured(report.failure, null, { hang: hangView(report) });
    return;
  }
  const profile = await profileProgram(recipe, { ...options, kind }, signal).catch((error: unknown) => {
    if (!signal.aborted) refuseIfItNeverRan(showOutput());
    throw error;
  });
  const output = showOutput();
  const hasRows = profile.rows.length > 0;
  if (!hasRows || inputEnded.test(output)) refuseIfItNeverRan(output);
  state.measured(hasRows ? failureFromProfile(profile) : null, profile.savedFile, {
    profile: profileView(profile),
  });
}

/** A command that did not start, or that ended for want of input, has shown nothing about the program. */
function refuseIfItNeverRan(output: string): void {
  const missing = commandNotFound.exec(output)?.slice(1).find(Boolean);
  if (missing)
    throw new TracefixError(
      'not-measured',
      `${missing}: command not found.`,
      'Check its spelling, and change the command.',
    );
  if (inputEnded.test(output) || unansweredPrompt.test(output)) {
    throw new TracefixError(
      'not-measured',
      'The program reads from the keyboard, and nobody can type into this run.',
      'Change the command to give it that input, as in "COMMAND < answers.txt".',
    );
  }
}
