import path from 'node:path';
import type { Failure } from '../failures';
import { describeCommand } from '../system/recipe';
import { endsAlike } from '../failures/bare-exit';
import { Judge, type RunSetup } from './judge';
import type { Ports } from './api/ports';
import { primaryFailure } from '../failures/primary-failure';

/**
 * Where a failure comes from. `output` was printed by the command. A `diagnostic` is an editor's wording of what a
 * checker should print. An `exit` is a bare exit status. A `description` is the user's words.
 */
export type FailureOrigin = 'output' | 'diagnostic' | 'exit' | 'description';

export interface Target {
  /** The failure as the command prints it, where that could be learnt. */
  readonly failure: Failure | null;
  readonly judge: Judge;
}

/** Settles which failure a patch must remove. The caller disposes of the judge. */
export async function settleTarget(
  setup: RunSetup,
  failure: Failure | null,
  origin: FailureOrigin,
  ports: Ports,
  signal: AbortSignal,
): Promise<Target> {
  if (!setup.recipe || !failure || origin === 'output') return { failure, judge: new Judge(setup, failure, ports) };
  const judge = new Judge(setup, null, ports);
  const baseline = await judge.baseline(signal).catch(async (error: unknown) => {
    await judge.dispose();
    throw error;
  });
  if (!baseline) return { failure, judge };
  if (origin === 'description') return { failure: primaryFailure(baseline.failures) ?? failure, judge };

  const printed = origin === 'diagnostic' ? baseline.failures.find((other) => atSamePlace(other, failure)) : undefined;
  const isShown = origin === 'exit' ? endsAlike(failure, baseline) : mentionsPlace(baseline.output, failure);
  if (!printed && isShown) return { failure, judge };
  await judge.dispose();
  if (printed) return { failure: printed, judge: new Judge(setup, printed, ports) };
  // Mending whatever else the copy does wrong would prove nothing about this failure.
  const noRecipeReason =
    origin === 'exit'
      ? 'The unpatched copy does not end as your run did, so running it cannot prove the fix.'
      : `${describeCommand(setup.recipe.command)} does not report this problem, so running it cannot prove the fix.`;
  return { failure, judge: new Judge({ ...setup, recipe: null, noRecipeReason }, failure, ports) };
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
