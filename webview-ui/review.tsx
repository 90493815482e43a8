import type { JSX } from 'preact';
import type { ReviewView, StageName } from '../src/protocol/messages';
import { Button, Icon, NoticeBox } from './controls';
import { Decision } from './decision';
import { Diffs } from './diff';
import { Evidence } from './evidence';
import { Whereabouts } from './failure-list';
import { send } from './host';
import { Markdown } from './markdown';
import { ConsentCard, RiskCard } from './questions';
import { VerdictDetails, VerdictSummary } from './verdict';

const stageTitles: Readonly<Record<StageName, string>> = {
  context: 'Context',
  analyze: 'Analyze',
  propose: 'Propose',
  verify: 'Verify',
};
const stages = Object.keys(stageTitles) as StageName[];

export function ReviewPane({ review, failureCount }: { review: ReviewView; failureCount: number }): JSX.Element {
  const { id: reviewId, phase, question, diagnosis, verdict, evidence, problem } = review;
  return (
    <article aria-label="Investigation">
      <nav>
        <Button look="link" onClick={() => send({ kind: 'close', reviewId })}>
          <Icon name="arrow-left" /> Failures ({failureCount})
        </Button>
      </nav>
      <h2 class="headline">{review.headline}</h2>
      <Whereabouts
        place={review.place}
        origin={review.origin}
        onReveal={() => send({ kind: 'revealPlace', reviewId })}
      />
      {evidence?.notes.map((note) => (
        <p key={note} class="row quiet">
          <Icon name="info" /> {note}
        </p>
      ))}
      {question?.kind === 'consent' && <ConsentCard key={reviewId} review={review} question={question} />}
      {phase === 'working' && !question && <Progress review={review} />}
      {diagnosis && (
        <section aria-label="Root cause">
          <h3>Root cause</h3>
          <Markdown text={diagnosis.rootCause} />
          {diagnosis.userAction && <h3>What to do</h3>}
          {diagnosis.userAction && <Markdown text={diagnosis.userAction} />}
        </section>
      )}
      <Diffs review={review} />
      {question?.kind === 'risk' && <RiskCard reviewId={reviewId} risks={question.risks} />}
      {verdict && <VerdictSummary verdict={verdict} stale={review.stale} />}
      {problem && <NoticeBox notice={problem} />}
      <Decision review={review} />
      {verdict?.outcome === 'unverified' && diagnosis && diagnosis.manualChecks.length > 0 && (
        <section aria-label="Check by hand">
          <h3>Check by hand</h3>
          <Markdown text={diagnosis.manualChecks.map((step, index) => `${index + 1}. ${step}`).join('\n')} />
        </section>
      )}
      {verdict && <VerdictDetails verdict={verdict} />}
      {evidence && <Evidence evidence={evidence} open={phase !== 'working' && !diagnosis} />}
      <Provenance review={review} />
    </article>
  );
}

function Progress({ review }: { review: ReviewView }): JSX.Element {
  const current = stages.indexOf(review.stage ?? 'context');
  return (
    <section aria-label="Progress">
      <ol class="stages">
        {stages.map((stage, index) => (
          <li
            key={stage}
            class={index === current ? 'current' : 'quiet'}
            aria-current={index === current ? 'step' : undefined}
          >
            <Icon
              name={index === current ? 'loading codicon-modifier-spin' : index < current ? 'check' : 'circle-small'}
            />
            {stageTitles[stage]}
          </li>
        ))}
      </ol>
      <div class="buttons">
        <span class="quiet grow" role="status">
          {review.progress}
        </span>
        <Button onClick={() => send({ kind: 'cancel', reviewId: review.id })}>Cancel</Button>
      </div>
      {review.draft && <p class="draft">{review.draft}</p>}
    </section>
  );
}

/** What was run and what was sent. */
function Provenance({ review }: { review: ReviewView }): JSX.Element {
  const { id: reviewId, phase, command, requestsSent } = review;
  return (
    <section class="quiet">
      {command && phase === 'review' && (
        <p>
          Command: <code>{command}</code>{' '}
          <Button look="link" onClick={() => send({ kind: 'changeCommand', reviewId })}>
            Change
          </Button>
        </p>
      )}
      {requestsSent > 0 ? (
        <Button look="link" onClick={() => send({ kind: 'showSent', reviewId })}>
          Show what was sent ({requestsSent} {requestsSent === 1 ? 'request' : 'requests'})
        </Button>
      ) : (
        phase !== 'working' && <p>Nothing was sent to a model.</p>
      )}
    </section>
  );
}
