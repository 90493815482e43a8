import type { JSX } from 'preact';
import { describeUsage } from '../../src/protocol/usage';
import type { ReviewView } from '../../src/protocol/views';
import { Output } from '../code/code-block';
import { send } from '../host';
import { Button, Fold, counted } from '../widgets/controls';
import { Linked } from '../widgets/links';

/** What was read, run, sent and spent. */
export function Provenance({ review }: { review: ReviewView }): JSX.Element | null {
  const { id: reviewId, phase, command, requestsSent, evidence, usage, diagnosis } = review;
  if (phase === 'working' && !evidence && requestsSent === 0) return null;
  return (
    <section class="divided">
      {evidence && (
        <Fold name="evidence" title="Evidence" open={phase === 'review' && !diagnosis}>
          {evidence.sections.map(({ title, why, text }) => (
            <div key={title}>
              <p class="caption">
                <Linked text={title} />
                {why && ` (${why})`}
              </p>
              <Output text={text} />
            </div>
          ))}
          {evidence.omitted.length > 0 && (
            <p class="quiet">
              Left out, as the model has no room for it: <Linked text={evidence.omitted.join('; ')} />
            </p>
          )}
        </Fold>
      )}
      {command && ['review', 'measured', 'stopped'].includes(phase) && (
        <div class="row">
          <p class="grow quiet">
            Command: <span class="code">{command}</span>
          </p>
          <Button look="link" onClick={() => send({ kind: 'changeCommand', reviewId })}>
            Change
          </Button>
        </div>
      )}
      {usage.modelCalls > 0 && <p class="quiet">{describeUsage(usage)}</p>}
      {requestsSent > 0 && (
        <Button look="link" onClick={() => send({ kind: 'showSent', reviewId })}>
          Show what was sent ({counted(requestsSent, 'request')})
        </Button>
      )}
      {requestsSent + usage.modelCalls === 0 && phase !== 'working' && !review.isReopened && (
        <p class="quiet">Nothing was sent to a model.</p>
      )}
    </section>
  );
}
