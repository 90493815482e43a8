import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cleanText } from '../../failures';
import { advice } from '../../system/advice';
import { TracefixError } from '../../system/errors';
import type { Profile } from '../../system/profile';
import type { Recipe } from '../../system/recipe';
import {
  prepareToWatch,
  runWatched,
  superviseRun,
  withProbeFolder,
  type ProcessEnding,
  type WatchOptions,
} from '../watched-run';
import { checkPlace } from './profile-files';
import { readProfile, readReports, type ReadOptions } from './read-profile';

export type ProfileOptions = WatchOptions & Pick<ReadOptions, 'kind' | 'saveTo'>;

/** How long the probes get to write their results once the time limit is met. */
const handOverMs = { least: 1000, most: 15_000 };

/** Resolves when the time is up and the probes have written their results. */
async function untilHandedOver(folder: string, timeoutMs: number, ended: AbortSignal): Promise<void> {
  await sleep(Math.min(timeoutMs, 2 ** 31 - 1), undefined, { signal: ended });
  await writeFile(path.join(folder, 'stop'), '');
  for (let waitedMs = 0; waitedMs < handOverMs.most; waitedMs += 100) {
    await sleep(100, undefined, { signal: ended });
    const reports = [...(await readReports(folder)).values()];
    if (waitedMs >= handOverMs.least && reports.length > 0 && reports.every(({ final }) => final)) return;
  }
}

/** Measures one run, and says how it ended. */
export async function measureRun(
  recipe: Recipe,
  options: ProfileOptions,
  signal: AbortSignal,
): Promise<{ profile: Profile; ending: ProcessEnding }> {
  const { kind, root, saveTo, timeoutMs } = options;
  if (typeof saveTo === 'string') checkPlace(saveTo);
  await prepareToWatch(recipe, options, signal);
  return withProbeFolder(kind, root, async (folder, env) => {
    const backstop = { ...options, timeoutMs: timeoutMs + 2 * handOverMs.most };
    const [ending] = await superviseRun(
      (stop) => runWatched(recipe, backstop, { env, folder, stop }, signal),
      (ended) => untilHandedOver(folder, timeoutMs, ended),
    );
    return { profile: await readProfile(folder, options), ending };
  });
}

/** Runs the recipe to its end, or to the time limit, and measures it. */
export async function profileProgram(recipe: Recipe, options: ProfileOptions, signal: AbortSignal): Promise<Profile> {
  const { profile, ending } = await measureRun(recipe, options, signal);
  const { exitCode, timedOut, output } = ending;
  if (timedOut)
    return { ...profile, summary: `${profile.summary} It was stopped at the limit of ${options.timeoutMs / 1000} s.` };
  if (exitCode === 0) return profile;
  const ended = exitCode === null ? 'was ended by a signal' : `failed with exit status ${exitCode}`;
  if (profile.rows.length > 0) return { ...profile, summary: `${profile.summary} The command ${ended}.` };
  const lines = cleanText(output).trim().split('\n');
  const last = (lines.findLast((line) => /error|can't|cannot/i.test(line)) ?? lines.at(-1) ?? '').trim().slice(0, 200);
  const message = `The command ${ended} before there was anything to measure${last ? `: ${last}` : ''}.`;
  throw new TracefixError('nothing-measured', message, `Fix that first${advice('forExampleRun')}.`);
}
