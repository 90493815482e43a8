import type { Failure } from '../../failures';
import { TracefixError } from '../../system/errors';
import { limits } from '../../system/limits';
import type { Profile } from '../../system/profile';
import type { RunSetup } from '../../engine/api';
import type { Engine } from '../load-engine';
import { hangView, profileView } from './measurement-views';
import type { ReviewState } from './state';

export type Measure = 'hang' | 'cpu' | 'memory';

/** Runs the program once, in place, and shows what was seen. Gives the fault to investigate, if there is one. */
export async function measure(
  engine: Engine,
  kind: Measure,
  { project, recipe, noRecipeReason, timeoutMs = limits.runMs }: RunSetup,
  state: ReviewState,
  signal: AbortSignal,
): Promise<{ failure: Failure | null; profile?: Profile }> {
  if (!recipe) throw new TracefixError('not-measured', noRecipeReason ?? '', 'Then try again.');
  state.showPatch(engine, null);
  state.update({ hang: null, profile: null, diagnosis: null, steps: [], progress: 'Running the program' });
  const options = { root: project.root, timeoutMs, onProgress: (progress: string) => state.update({ progress }) };
  if (kind === 'hang') {
    const report = await engine.findHang(recipe, options, signal);
    state.update({ phase: 'measured', hang: hangView(report), canInvestigate: report.failure !== null });
    return { failure: report.failure };
  }
  const profile = await engine.profileProgram(recipe, { ...options, kind }, signal);
  const canInvestigate = profile.rows.length > 0;
  state.update({ phase: 'measured', profile: profileView(profile), canInvestigate });
  return { failure: canInvestigate ? engine.failureFromProfile(profile) : null, profile };
}
