import type { Patch } from '../../src/patch';
import type { Goal } from '../../src/verify/goal';
import { Verifier } from '../../src/verify/verifier';

/** A verifier with one goal, and permission to run any patch and any program. */
export function createVerifier(goal: Goal) {
  const asked: string[] = [];
  const verifier = new Verifier({
    approveRisks: async () => true,
    approveAccess: async ({ needs, question }) =>
      needs.every(({ kind }) => kind === 'program') && asked.push(question) > 0,
  });
  return {
    asked,
    reproduce: (signal: AbortSignal) => verifier.reproduce(goal, signal),
    verify: (patch: Patch, signal: AbortSignal) => verifier.verify(patch, goal, signal),
    tryPatch: (patch: Patch, signal: AbortSignal, env?: NodeJS.ProcessEnv) =>
      verifier.tryPatch(patch, goal, { env }, signal),
    dispose: () => verifier.dispose(),
  };
}
