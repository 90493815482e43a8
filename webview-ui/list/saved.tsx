import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { PanelState, SavedView } from '../../src/protocol/views';
import { describeOutcome, outcomeTitles } from '../../src/protocol/wording';
import { moveWithArrows, useFocus } from '../focus';
import { send } from '../host';
import { verdictIcons } from '../review/proof';
import { Button, Fold, Icon, IconButton } from '../widgets/controls';

const outcomeIcons = { ...verdictIcons, 'no-fix': 'circle-large', 'no-failure': 'circle-large' };
const time = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

export function SavedList({ saved, unreadable }: Pick<PanelState, 'saved' | 'unreadable'>): JSX.Element | null {
  if (saved.length + unreadable.length === 0) return null;
  return (
    <section class="divided">
      <Fold name="saved" open title={<strong>Saved investigations</strong>}>
        <ul class="plain saved" aria-label="Saved investigations" onKeyDown={(event) => moveWithArrows(event, '.open')}>
          {saved.map((each) => (
            <Row key={each.id} saved={each} />
          ))}
        </ul>
        {unreadable.map((problem) => (
          <p key={problem} class="row doubt">
            <Icon name="warning" />
            <span class="grow quiet">{problem}</span>
          </p>
        ))}
      </Fold>
    </section>
  );
}

const standingIcons = { accepted: 'check-all', rejected: 'discard', stale: 'history', undecided: undefined };

function lookOf(saved: SavedView): { title: string; icon: string; tone: string } {
  const { outcome, standing, isInterrupted } = saved;
  if (!standing && !isInterrupted) return { title: outcomeTitles[outcome], icon: outcomeIcons[outcome], tone: outcome };
  return {
    title: describeOutcome(saved).replace(/^./, (first) => first.toUpperCase()),
    icon: standing ? (standingIcons[standing] ?? outcomeIcons[outcome]) : 'debug-pause',
    tone: standing === 'accepted' || standing === 'undecided' ? outcome : 'cancelled',
  };
}

function Row({ saved }: { saved: SavedView }): JSX.Element {
  const { id: savedId, headline, folder, savedAt } = saved;
  const { title, icon, tone } = lookOf(saved);
  const [step, setStep] = useState<'listed' | 'asking' | 'kept'>('listed');
  const row = useFocus<HTMLLIElement>({ listed: null, asking: '[role=alertdialog]', kept: '.open' }[step]);
  const keep = (): void => setStep('kept');
  return (
    <li ref={row} class={tone}>
      <div class="row">
        <button type="button" class="open row grow" onClick={() => send({ kind: 'reopen', savedId })}>
          <Icon name={icon} />
          <span class="grow">
            <span class="origin" title={headline}>
              {headline}
            </span>
            <span class="quiet">
              {[title, folder, time.format(new Date(savedAt)).replaceAll(' ', '\u00a0')].filter(Boolean).join(' · ')}
            </span>
          </span>
        </button>
        {step !== 'asking' && <IconButton icon="trash" label="Delete" onClick={() => setStep('asking')} />}
      </div>
      {step === 'asking' && (
        <div
          class="buttons indented"
          role="alertdialog"
          aria-label="Delete this investigation?"
          tabIndex={-1}
          onKeyDown={({ key }) => key === 'Escape' && keep()}
        >
          <span class="grow">Delete it permanently?</span>
          <Button onClick={() => send({ kind: 'forget', savedId })}>Delete</Button>
          <Button onClick={keep}>Keep</Button>
        </div>
      )}
    </li>
  );
}
