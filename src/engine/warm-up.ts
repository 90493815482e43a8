import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { canRecord } from '../failures/recording';
import { findSecrets } from '../system/secrets/find';
import { grammarFor } from '../system/syntax';
import type { InvestigationRequest } from './request';

/**
 * For a process that makes one small fix, loading code and running it for the first time is most of the cost. This does both
 * on a sample while the next programs run. Nothing that it computes is used, so it cannot change a result.
 */
export function warmUpDuringRuns({ project, failure }: InvestigationRequest): void {
  const path = failure.location?.file;
  if (!path || !grammarFor(path) || !canRecord(failure)) return;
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
  const onRun = (): void => {
    // The channel tells of a program just before it starts. An error here comes up again in the real work.
    setImmediate((part) => void part?.().catch(() => undefined), parts.shift());
    if (parts.length === 0) unsubscribe('child_process', onRun);
  };
  subscribe('child_process', onRun);
}
