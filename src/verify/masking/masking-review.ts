import type { Failure } from '../../failures/failure';
import type { Patch } from '../../patch/patch';
import type { Project } from '../../system/project';
import type { judgeMasking, MaskingInput } from '.';

type Seen = Required<Pick<MaskingInput, 'failure' | 'laterFailures' | 'coveredByAssertion'>>;
type Judgement = ReturnType<typeof judgeMasking>;

/** More would hold this thread for long enough to distort the run's measured time. */
const largestEarlyText = 20_000;

/** The masking check of one patch. It can be made while the patch runs, and stands if the run ends as expected. */
export class MaskingReview {
  private early?: { readonly seen: Seen; readonly judgement: Judgement };

  constructor(
    private readonly project: Project,
    private readonly patch: Patch,
    private readonly output: string | undefined,
  ) {}

  /** Starts on the usual ending: this failure is mended, and there was no other. */
  expect(failure: Failure | null): void {
    const size = this.patch.changes.reduce((sum, { after }) => sum + (after?.length ?? 0), 0);
    if (size > largestEarlyText) return;
    const seen = { failure, laterFailures: [], coveredByAssertion: failure?.test !== undefined };
    const judgement = this.judge(seen);
    // Whoever uses it hears of its error.
    judgement.catch(() => undefined);
    this.early = { seen, judgement };
  }

  async judge(seen: Seen): Judgement {
    const { project, patch, output, early } = this;
    const isExpected =
      early?.seen.failure === seen.failure &&
      early.seen.coveredByAssertion === seen.coveredByAssertion &&
      seen.laterFailures.length === 0;
    if (isExpected) return early.judgement;
    // The detectors are large, and so load while the patch runs.
    return (await import('.')).judgeMasking({ project, patch, output, ...seen });
  }
}
