import type { JSX } from 'preact';
import type { BarView, ComparisonView, ProfileView } from '../../src/protocol/findings';
import { send } from '../host';
import { Button, Icon, Section } from '../widgets/controls';
import { PlaceLink, Sentence } from '../widgets/links';

function Bar({ bar, faded }: { bar: BarView; faded?: boolean }): JSX.Element {
  return (
    <span class="track">
      <span class={faded ? 'bar faded' : 'bar'} style={{ width: `${bar.share * 100}%` }} />
    </span>
  );
}

export function Profile({ profile, reviewId }: { profile: ProfileView; reviewId: string }): JSX.Element {
  const { kind, rows, summary, savedFile } = profile;
  const title = kind === 'cpu' ? 'Where the time goes' : 'What grows';
  return (
    <Section title={title}>
      <p>
        <Sentence text={summary} />
      </p>
      {rows.length > 0 && (
        <ol class="plain chart" aria-label={title}>
          {rows.map((row, index) => (
            <li key={index}>
              <div class="row">
                <span class="grow">
                  <strong>{row.function}</strong> <PlaceLink place={row} />
                </span>
                <span class="amount">
                  {row.bar.label} <span class="quiet">{Math.round(100 * row.bar.share)}%</span>
                </span>
              </div>
              <Bar bar={row.bar} />
            </li>
          ))}
        </ol>
      )}
      {savedFile && (
        <Button look="link" title={savedFile} onClick={() => send({ kind: 'saveProfile', reviewId })}>
          <Icon name="save" /> Save the profile file…
        </Button>
      )}
    </Section>
  );
}

/** The same measurement without and with the patch, on one scale. */
export function Comparison({ rows }: { rows: ComparisonView }): JSX.Element {
  return (
    <ul class="plain chart" aria-label="Before and after">
      {rows.map(({ title, place, before, after }, index) => (
        <li key={index}>
          <strong>{title}</strong> {place && <PlaceLink place={place} />}
          <div class="pair">
            <span class="quiet">Before</span>
            <Bar bar={before} faded />
            <span class="amount">{before.label}</span>
            <span class="quiet">After</span>
            <Bar bar={after} />
            <span class="amount">{after.label}</span>
          </div>
        </li>
      ))}
    </ul>
  );
}
