import type { JSX } from 'preact';
import { confidences, type Confidence, type Step } from '../../src/protocol/steps';
import { Output } from '../code/code-block';
import { Fold, Icon, counted } from '../widgets/controls';
import { Linked, PlaceLink } from '../widgets/links';

const kindLooks: Readonly<Record<Step['kind'], { icon: string; title: string }>> = {
  action: { icon: 'search', title: 'Action' },
  finding: { icon: 'lightbulb', title: 'Finding' },
  attempt: { icon: 'beaker', title: 'Attempt' },
  question: { icon: 'comment-discussion', title: 'Question' },
  backtrack: { icon: 'discard', title: 'Backtrack' },
  opinion: { icon: 'mortar-board', title: 'Second opinion' },
};

/** Open while it is all that there is to read; folded once the cause is known. */
export function Timeline({ steps, isLive }: { steps: readonly Step[]; isLive: boolean }): JSX.Element | null {
  if (steps.length === 0) return null;
  const hasOpinion = steps.some(({ kind }) => kind === 'opinion');
  const title = `Timeline: ${counted(steps.length, 'step')}${hasOpinion ? ', with a second opinion' : ''}`;
  return (
    <Fold name="timeline" title={title} open={isLive}>
      <ol class="plain timeline" aria-label="Timeline">
        {steps.map((step) => (
          <StepRow key={step.number} step={step} />
        ))}
      </ol>
    </Fold>
  );
}

function StepRow({ step }: { step: Step }): JSX.Element {
  const { number, kind, title, detail, places, methods = [], hypothesis, confidence, withdrawn } = step;
  const isProse = kind !== 'action' && detail.length < 400 && detail.split('\n').length < 4;
  return (
    <li class={withdrawn ? 'row withdrawn quiet' : 'row'}>
      <Icon name={kindLooks[kind].icon} label={kindLooks[kind].title} />
      <div class="stack grow">
        <p>
          <span class="title">{title}</span> {withdrawn && <span class="chip">withdrawn</span>}
        </p>
        {isProse && detail && (
          <p class="quiet draft">
            <Linked text={detail} />
          </p>
        )}
        {(hypothesis || confidence) && (
          <div class="hypothesis">
            {hypothesis && <Linked text={hypothesis} />}
            {confidence && <Pips level={confidence} />}
          </div>
        )}
        {places.length + methods.length > 0 && (
          <div class="whereabouts">
            {places.map((place, index) => (
              <PlaceLink key={index} place={place} />
            ))}
            {methods.map((method) => (
              <code key={method}>{method}</code>
            ))}
          </div>
        )}
        {!isProse && detail && (
          <Fold name={`step/${number}`} title={<span class="quiet">Details</span>}>
            <Output text={detail} />
          </Fold>
        )}
      </div>
    </li>
  );
}

function Pips({ level }: { level: Confidence }): JSX.Element {
  return (
    <span class="confidence quiet">
      {confidences.slice(1).map((name, index) => (
        <span key={name} class={index < confidences.indexOf(level) ? 'pip filled' : 'pip'} />
      ))}
      Confidence: {level}
    </span>
  );
}
