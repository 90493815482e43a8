import type { SavedInvestigation, StartedBy } from '../../engine/api';
import { causeKey } from '../../failures';
import { describeCommand, type Recipe } from '../../system/recipe';
import { countRedactionMarkers } from '../../system/secrets/marker';
import type { Capture, Rerun } from '../inbox/capture';

/** What a launch configuration or a task adds to its command. */
export type Surroundings = Pick<Recipe, 'env' | 'prepare'>;

const noCommand =
  'No command was saved with this investigation, so the fix was not tested. Give a command to verify it.';
const noVariables =
  'Environment variables are not saved with an investigation. If the program needs any, set them in the command.';

/** A record's failure, to be run as it was before. `live` is what this window has captured. */
export function captureFromRecord(
  { failure, origin, cwd, label, recipe, startedBy }: SavedInvestigation,
  live: readonly Capture[],
  read: (startedBy: StartedBy) => Promise<Surroundings | undefined>,
): Capture {
  const line = recipe && describeCommand(recipe.command);
  const twin = live.find((other) => other.label === label && causeKey(other.failure) === causeKey(failure));
  const rerun = async (): Promise<Rerun> => {
    const seen = await twin?.rerun();
    const hasSecret = countRedactionMarkers(line ?? '') > 0;
    if (seen?.recipe && (!line || hasSecret || describeCommand(seen.recipe.command) === line)) return seen;
    if (!recipe || hasSecret) return { recipe: null, reason: noCommand };
    const around = startedBy && (await read(startedBy));
    const rerun = around
      ? { recipe: { ...recipe, ...around } }
      : { recipe: { ...recipe, env: {} }, caveat: noVariables };
    return recipe.isServer ? { ...rerun, missingRequest: 'The request was not saved with this investigation.' } : rerun;
  };
  const { source = 'text', terminal, env } = twin ?? {};
  const place = { cwd: cwd ?? undefined, label: label ?? line ?? 'Saved investigation' };
  return { ...place, failure, origin, source, terminal, env, startedBy, rerun };
}
