import path from 'node:path';
import { endsAlike } from '../failures/bare-exit';
import type { Failure } from '../failures/failure';
import { primaryFailure } from '../failures/primary-failure';
import { describeCommand } from '../system/recipe';
import type { Goal } from './goal';
import type { Verifier } from './verifier';

/**
 * Where a failure comes from. `output` was printed by the command. A `diagnostic` is an editor's wording of what a
 * checker should print. An `exit` is a bare exit status. A `description` is the user's words.
 */
export type FailureOrigin = 'output' | 'diagnostic' | 'exit' | 'description';

/** Matches a failure that the command did not print with what it does on the copy. Gives the failure in its words. */
export async function settleGoal(
  verifier: Verifier,
  given: Goal & { readonly origin?: FailureOrigin },
  signal: AbortSignal,
): Promise<{ goal: Goal; printed?: Failure }> {
  const { recipe, failure, origin = 'output' } = given;
  if (!recipe || !failure || origin === 'output') return { goal: given };
  const anyFailure = { ...given, failure: null };
  const { run } = await verifier.reproduce(anyFailure, signal);
  if (!run) return { goal: anyFailure };
  if (origin === 'description') return { goal: anyFailure, printed: primaryFailure(run.failures) };

  const printed = origin === 'diagnostic' ? run.failures.find((other) => atSamePlace(other, failure)) : undefined;
  if (printed) return { goal: { ...given, failure: printed }, printed };
  if (origin === 'exit' ? endsAlike(failure, run) : mentionsPlace(run.output, failure)) return { goal: anyFailure };
  // Fixing whatever else the copy does wrong would prove nothing about this failure.
  const noRecipeReason =
    origin === 'exit'
      ? 'On a copy of the project, the command does not fail as it did for you, so running it cannot prove the fix.'
      : `${describeCommand(recipe.command)} does not report this problem, so running it cannot prove the fix.`;
  return { goal: { ...given, recipe: null, noRecipeReason } };
}

function atSamePlace({ location: a }: Failure, { location: b }: Failure): boolean {
  return a !== null && b !== null && a.line === b.line && path.win32.basename(a.file) === path.win32.basename(b.file);
}

function mentionsPlace(output: string, { location }: Failure): boolean {
  if (!location) return false;
  const file = path.win32.basename(location.file);
  // ESLint names the file once and starts each problem's row with its line.
  const row = new RegExp(`^ +${location.line}:\\d+ `, 'm');
  return output.includes(`${file}:${location.line}:`) || (output.includes(file) && row.test(output));
}
