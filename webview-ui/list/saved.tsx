import type { JSX } from 'preact';
import type { PanelState } from '../../src/protocol/views';
import { moveWithArrows } from '../focus';
import { send } from '../host';
import { outcomeLooks } from '../review/proof';
import { Fold, Icon, IconButton } from '../widgets/controls';

const looks = {
  ...outcomeLooks,
  'no-fix': { title: 'No fix', icon: 'circle-large' },
  'no-failure': { title: 'No failure', icon: 'circle-large' },
} as const;
const time = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

export function SavedList({ saved, unreadable }: Pick<PanelState, 'saved' | 'unreadable'>): JSX.Element | null {
  if (saved.length + unreadable.length === 0) return null;
  return (
    <section class="divided">
      <Fold name="saved" open title={<strong>Saved investigations</strong>}>
        <ul class="plain saved" aria-label="Saved investigations" onKeyDown={(event) => moveWithArrows(event, '.open')}>
          {saved.map(({ id: savedId, headline, outcome, savedAt }) => (
            <li key={savedId} class={`row ${outcome}`}>
              <button type="button" class="open row grow" onClick={() => send({ kind: 'reopen', savedId })}>
                <Icon name={looks[outcome].icon} />
                <span class="grow">
                  <span class="origin" title={headline}>
                    {headline}
                  </span>
                  <span class="quiet">
                    {looks[outcome].title} · {time.format(new Date(savedAt))}
                  </span>
                </span>
              </button>
              <IconButton icon="trash" label="Delete" onClick={() => send({ kind: 'forget', savedId })} />
            </li>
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
