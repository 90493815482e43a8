import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { PanelState, ReviewView } from '../../src/protocol/views';
import { Output, RunOutput } from '../code/code-block';
import { send } from '../host';
import { Button, Fold, Icon, IconButton } from '../widgets/controls';
import { Linked, Links, PlaceLink } from '../widgets/links';
import { NoticeBox } from '../widgets/notice';
import { Cause, Prevention } from './cause';
import { Change, Choices } from './change';
import { Conversation } from './conversation';
import { Decision, lacksModel } from './decision';
import { Hang } from './hang';
import { Profile } from './profile';
import { Progress } from './progress';
import { Proof, VerdictBox } from './proof';
import { Provenance } from './provenance';
import { QuestionCard } from './questions';
import { Timeline } from './timeline';
import { Values } from './values';
import { WhatChanged } from './what-changed';

/** What failed, the verdict, the cause and the change, and then the evidence. */
export function ReviewPane({ review, panel }: { review: ReviewView; panel: PanelState }): JSX.Element {
  const { key, linkable, phase, question, problem } = review;
  const links = useMemo(() => ({ reviewKey: key, linkable }), [key, linkable]);
  const isAboutPatch = question?.kind === 'risk';
  return (
    <Links.Provider value={links}>
      <article aria-label="Investigation">
        <Heading review={review} failureCount={panel.entries.length} />
        {question && !isAboutPatch && <QuestionCard key={review.id} review={review} question={question} />}
        {phase === 'working' && !question && <Progress review={review} />}
        {review.text && phase === 'stopped' && <Output text={review.text} />}
        <Declined review={review} />
        <VerdictBox review={review} />
        <Measurement review={review} />
        <Cause review={review} />
        <WhatChanged review={review} />
        <Choices review={review} />
        <Change review={review} />
        {isAboutPatch && <QuestionCard key={review.id} review={review} question={question} />}
        <Proof review={review} />
        {problem && <NoticeBox notice={problem} leads={lacksModel(review)} />}
        <Values review={review} />
        <Timeline steps={review.steps} isLive={phase === 'working' || !review.diagnosis} />
        <Decision review={review} attachments={panel.attachments} />
        <Prevention review={review} />
        {review.hasModel && review.task !== 'ownChanges' && (
          <Conversation review={review} attachments={panel.attachments} />
        )}
        <Provenance review={review} />
      </article>
    </Links.Provider>
  );
}

/** A remembered "Don't run" must not be a dead end. */
function Declined({ review: { id: reviewId, declinedCommand, phase } }: { review: ReviewView }): JSX.Element | null {
  if (!declinedCommand || (phase !== 'review' && phase !== 'stopped')) return null;
  return (
    <div class="callout cancelled">
      <p class="row">
        <Icon name="circle-slash" />
        <span class="grow">
          You chose not to run <code>{declinedCommand}</code>, and Tracefix remembers that.
        </span>
      </p>
      <div class="buttons indented">
        <Button onClick={() => send({ kind: 'changeCommand', reviewId })}>Ask me again</Button>
      </div>
    </div>
  );
}

function Measurement({ review }: { review: ReviewView }): JSX.Element {
  const { id, phase, hang, profile, verdict, output, canInvestigate } = review;
  return (
    <>
      {hang && <Hang hang={hang} open={phase === 'measured'} />}
      {profile && !verdict?.measurement && <Profile profile={profile} reviewId={id} />}
      {output && (
        <section>
          <Fold name="output" title={<strong>What it printed</strong>} open={!canInvestigate}>
            <RunOutput text={output} />
          </Fold>
        </section>
      )}
    </>
  );
}

const taskIcons = { fix: 'error', ownChanges: 'error', hang: 'debug-pause', cpu: 'dashboard', memory: 'graph-line' };

function Heading({ review, failureCount }: { review: ReviewView; failureCount: number }): JSX.Element {
  const { id: reviewId, task, headline, place, origin, phase, verdict, diagnosis, evidence, steps } = review;
  const isSettled = phase !== 'working';
  return (
    <header class="stack">
      <nav class="buttons">
        <Button look="link" onClick={() => send({ kind: 'close', reviewId })}>
          <Icon name="arrow-left" /> Failures ({failureCount})
        </Button>
        <span class="grow" />
        {isSettled && task !== 'ownChanges' && (diagnosis || verdict || steps.length > 0) && (
          <IconButton icon="export" label="Export as Markdown" onClick={() => send({ kind: 'export', reviewId })} />
        )}
      </nav>
      <div class={taskIcons[task] === 'error' ? 'row error' : 'row'}>
        <Icon name={taskIcons[task]} />
        <div class="grow">
          <h2 class="headline" title={headline} tabIndex={-1} data-landing>
            {headline}
          </h2>
          <div class="whereabouts">
            {place && <PlaceLink place={place} />}
            <span class="quiet origin" title={origin}>
              {origin}
            </span>
          </div>
        </div>
      </div>
      {evidence?.notes.map((note) => (
        <p key={note} class="row quiet">
          <Icon name="info" />
          <span class="grow">
            <Linked text={note} />
          </span>
        </p>
      ))}
    </header>
  );
}
