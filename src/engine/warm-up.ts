import { canRecord } from '../failures/recording';
import { findSecrets } from '../system/secrets/find';
import { grammarFor } from '../languages/syntax';
import type { InvestigationRequest } from './request';

/**
 * For a process that makes one small fix, loading code and running it for the first time is most of the cost. This gives an
 * `onRunStart` that does both on a sample, beside the runs. Nothing that it computes is used, so it cannot change a result.
 */
export function warmUpFor({ project, failure }: InvestigationRequest): (() => void) | undefined {
  const path = failure.location?.file;
  if (!path || !grammarFor(path) || !canRecord(failure)) return undefined;
  const patch = { changes: [{ path, before: 'use(typo)\n', after: 'use(name)\n' }] };
  const parts = [
    async () => {
      const { findRisks } = await import('../verify/masking/risks');
      await Promise.all([findRisks(patch), import('../fixers/rules'), import('../verify/run-checks')]);
      findSecrets(failure.message);
    },
    async () =>
      (await import('../verify/masking')).judgeMasking({ project, patch, failure, coveredByAssertion: false }),
  ];
  // An error here comes up again in the real work.
  return () =>
    void parts
      .shift()?.()
      .catch(() => undefined);
}
