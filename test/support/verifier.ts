import type { Patch } from '../../src/patch';
import type { Goal } from '../../src/verify/goal';
import { Verifier } from '../../src/verify/verifier';

/** A verifier with one goal, and permission to run any patch. */
export function createVerifier(goal: Goal) {
  const verifier = new Verifier({ approveRisks: async () => true });
  return {
    reproduce: (signal: AbortSignal) => verifier.reproduce(goal, signal),
    verify: (patch: Patch, signal: AbortSignal) => verifier.verify(patch, goal, signal),
    tryPatch: (patch: Patch, signal: AbortSignal, env?: NodeJS.ProcessEnv) =>
      verifier.tryPatch(patch, goal, { env }, signal),
    dispose: () => verifier.dispose(),
  };
}
