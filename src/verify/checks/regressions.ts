import type { Patch } from '../../patch/patch';
import { brokenFiles, failingTests, isFailing, type CopyRun } from '../../run/copy-run';
import type { CopyRunner, RunSpec } from '../../run/copy-runner';
import type { Check } from '../verdict';
import { list } from './wording';

/** By a test's id, what became of it with the patch. */
type Regressions = Map<string, 'fails' | 'is skipped' | 'is missing' | 'now fails'>;

const effort = { runs: 8, ms: 20_000 };

/** Tests that passed before and no longer do. */
export function findLostTests(before: CopyRun, after: CopyRun): Regressions {
  const lost: Regressions = new Map();
  for (const [id, { status }] of before.tests) {
    const now = after.tests.get(id);
    if (status !== 'passed' || now?.status === 'passed') continue;
    lost.set(id, isFailing(now) ? 'fails' : now ? 'is skipped' : 'is missing');
  }
  return lost;
}

/** Those, and the failing tests that are new, in files that had loaded before or were not there. */
export function findRegressions(before: CopyRun, after: CopyRun): Regressions {
  const regressions = findLostTests(before, after);
  const broken = brokenFiles(before);
  const neverStarted = before.tests.size === 0 && before.exitCode !== 0 && before.failures.length > 0;
  for (const id of neverStarted || broken.includes('') ? [] : failingTests(after))
    if (!before.tests.has(id) && !broken.includes(after.tests.get(id)?.file ?? '')) regressions.set(id, 'now fails');
  return regressions;
}

/**
 * Tells what the patch broke from tests that come and go by themselves. A test that fails on every patched run and no
 * unpatched one refutes it, and one that failed on one patched run only is a doubt. Undefined when there is neither.
 */
export async function judgeRegressions(
  { runner, patch, signal }: { readonly runner: CopyRunner; readonly patch: Patch; readonly signal: AbortSignal },
  spec: RunSpec,
  suspects: Regressions,
): Promise<Check | undefined> {
  if (suspects.size === 0) return undefined;
  const again = await runner.run({ ...spec, patch }, signal);
  const recovered = (id: string): boolean => again.tests.get(id)?.status === 'passed';
  let left = [...suspects.keys()];
  for (let attempt = 0, spentMs = 0; attempt < effort.runs && spentMs < effort.ms; attempt++) {
    if (attempt > 0 && !left.some(recovered)) break;
    const unpatched = await runner.run({ ...spec, seed: spec.seed + attempt }, signal);
    spentMs += unpatched.durationMs;
    if (unpatched.timedOut) break;
    const isUnsteadyAnyway = (id: string): boolean => {
      const test = unpatched.tests.get(id);
      return suspects.get(id) === 'now fails' ? isFailing(test) : test?.status !== 'passed';
    };
    // Another seed excuses only a test that has passed with the patch too.
    left = left.filter((id) => !isUnsteadyAnyway(id) || (attempt > 0 && !recovered(id)));
  }
  if (left.length === 0) return undefined;
  const name = 'nothing-else-broke';
  const broken = left.filter((id) => !recovered(id)).map((id) => `${id} ${suspects.get(id)}`);
  if (broken.length > 0) return { name, status: 'failed', detail: `With the fix, ${list(broken)}.` };
  const detail = `With the fix, ${list(left)} failed on one run of two. It never failed without the fix.`;
  return { name, status: 'doubt', detail };
}
