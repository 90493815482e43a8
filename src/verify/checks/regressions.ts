import { failingTests, isFailing, type CopyRun } from '../../run/copy-run';

const newlyFails = 'now fails';

/** Tests that passed before and no longer do, each with what became of it. */
export function findRegressions(before: CopyRun, after: CopyRun): Map<string, string> {
  const found = new Map<string, string>();
  for (const [id, { status }] of before.tests) {
    const now = after.tests.get(id);
    if (status !== 'passed' || now?.status === 'passed') continue;
    found.set(id, isFailing(now) ? 'fails' : now ? 'is skipped' : 'is missing');
  }
  return found;
}

/** Failing tests that are new, in files that had loaded before or were not there. */
export function findNewFailingTests(before: CopyRun, after: CopyRun): Map<string, string> {
  const brokenFiles = new Set(
    [...before.tests.values()].filter(({ status }) => status === 'broken').map(({ file }) => file),
  );
  const neverStarted = before.tests.size === 0 && before.exitCode !== 0 && before.failures.length > 0;
  if (neverStarted || brokenFiles.has('')) return new Map();
  const fresh = failingTests(after).filter(
    (id) => !before.tests.has(id) && !brokenFiles.has(after.tests.get(id)?.file ?? ''),
  );
  return new Map(fresh.map((id) => [id, newlyFails]));
}

export interface Reruns {
  unpatched(attempt: number): Promise<CopyRun>;
  patched(): Promise<CopyRun>;
}

const settling = { mostRuns: 8, ms: 20_000 };

/**
 * Tells what the patch broke from tests that come and go by themselves. `broken` failed on every patched run and no
 * unpatched one. `unsteady` failed on one patched run only. A test that fails without the patch too is in neither.
 */
export async function settle(
  suspects: ReadonlyMap<string, string>,
  reruns: Reruns,
): Promise<{ broken: string[]; unsteady: string[] }> {
  if (suspects.size === 0) return { broken: [], unsteady: [] };
  const again = await reruns.patched();
  const recovered = (id: string): boolean => again.tests.get(id)?.status === 'passed';
  let left = [...suspects.keys()];
  for (let attempt = 0, spentMs = 0; attempt < settling.mostRuns && spentMs < settling.ms; attempt++) {
    if (attempt > 0 && !left.some(recovered)) break;
    const unpatched = await reruns.unpatched(attempt);
    spentMs += unpatched.durationMs;
    if (unpatched.timedOut) break;
    const isUnsteadyAnyway = (id: string): boolean => {
      const test = unpatched.tests.get(id);
      return suspects.get(id) === newlyFails ? isFailing(test) : test?.status !== 'passed';
    };
    // Another seed excuses only a test that has passed with the patch too.
    left = left.filter((id) => !isUnsteadyAnyway(id) || (attempt > 0 && !recovered(id)));
  }
  const describe = (id: string): string => `${id} ${suspects.get(id)}`;
  return { broken: left.filter((id) => !recovered(id)).map(describe), unsteady: left.filter(recovered) };
}
