import type { JSX } from 'preact';
import type { ReviewView, Stage } from '../../src/protocol/views';
import { useInSight } from '../focus';
import { send } from '../host';
import { Button, Icon } from '../widgets/controls';
import { Waiting } from './waiting';

const stageTitles: Readonly<Record<Stage, string>> = {
  context: 'Context',
  analyze: 'Analyze',
  propose: 'Propose',
  verify: 'Verify',
};
const stages = Object.keys(stageTitles) as Stage[];
const stageActivities: Readonly<Record<Stage, string>> = {
  context: 'Reading the code',
  analyze: 'Looking for the cause',
  propose: 'Writing a fix',
  verify: 'Trying the fix on a copy',
};

export function Progress({ review }: { review: ReviewView }): JSX.Element {
  const { id: reviewId, stage, progress, draft, waiting } = review;
  const section = useInSight();
  const current = stage ? stages.indexOf(stage) : -1;
  return (
    <section ref={section} aria-label="Progress">
      {stage && (
        <ol class="plain stages">
          {stages.map((name, index) => (
            <li
              key={name}
              class={index <= current ? 'reached' : 'quiet'}
              aria-current={index === current ? 'step' : undefined}
            >
              {stageTitles[name]}
            </li>
          ))}
        </ol>
      )}
      <div class="row centred">
        <Icon name="loading codicon-modifier-spin" />
        <span class="grow" role="status">
          {progress || (stage ? stageActivities[stage] : 'Starting')}
        </span>
        <Button onClick={() => send({ kind: 'cancel', reviewId })}>Cancel</Button>
      </div>
      {waiting && <Waiting key={waiting.id} waiting={waiting} hasReplied={draft !== ''} />}
      {draft && <p class="draft quiet">{draft}</p>}
    </section>
  );
}
