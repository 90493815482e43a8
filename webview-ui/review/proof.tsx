import type { JSX } from 'preact';
import type { ReviewView, VerdictView } from '../../src/protocol/views';
import { RunOutput } from '../code/code-block';
import { send } from '../host';
import { Button, Fold, Icon, Section } from '../widgets/controls';
import { Linked } from '../widgets/links';
import { Markdown } from '../widgets/markdown';
import { Comparison } from './profile';

export const outcomeLooks = {
  verified: { title: 'Verified', icon: 'pass-filled' },
  refuted: { title: 'Refuted', icon: 'error' },
  unverified: { title: 'Unverified', icon: 'warning' },
} as const;
const statusIcons = { passed: 'check', failed: 'close', doubt: 'question', skipped: 'dash' } as const;

/** The verdict in a word, for the top of the page. */
export function VerdictTag({ verdict: { outcome }, stale }: { verdict: VerdictView; stale: boolean }): JSX.Element {
  return (
    <span class={`chip ${stale ? 'stale' : outcome}`}>
      <Icon name={stale ? 'history' : outcomeLooks[outcome].icon} />
      {stale ? 'Stale' : outcomeLooks[outcome].title}
    </span>
  );
}

function offersTest({ hasModel, canSetCommand, task, phase, regressionTest, verdict }: ReviewView): boolean {
  const isOpen = task === 'fix' && phase === 'review' && verdict?.outcome !== 'refuted';
  return isOpen && hasModel && canSetCommand && !regressionTest;
}

export function Proof({ review }: { review: ReviewView }): JSX.Element | null {
  const { id: reviewId, verdict, stale, diagnosis } = review;
  if (!verdict) return null;
  const { outcome, reason, checks, runs, measurement } = verdict;
  const { title, icon } = outcomeLooks[outcome];
  const byHand = outcome === 'refuted' ? [] : (diagnosis?.manualChecks ?? []);
  return (
    <Section title="Proof">
      <div class={`callout ${stale ? 'stale' : outcome}`} role="status" aria-label="Verdict">
        <h4 class="row">
          <Icon name={stale ? 'history' : icon} /> {stale ? `Stale (was ${outcome})` : title}
        </h4>
        <p class="indented">
          <Linked text={stale ? 'The project may have changed since this patch was judged.' : reason} />
        </p>
        {stale && outcome !== 'verified' && <p class="indented quiet">{reason}</p>}
      </div>
      {measurement && <Comparison rows={measurement} />}
      <ul class="plain checks" aria-label="Checks">
        {checks.map(({ title, status, detail }) => (
          <li key={title} class={`row ${status}`}>
            <Icon name={statusIcons[status]} label={status} />
            <span class="grow">
              <strong>{title}</strong> <span class="quiet">{detail !== reason && <Linked text={detail} />}</span>
            </span>
          </li>
        ))}
      </ul>
      {runs.length > 0 && (
        <div class="runs">
          {runs.map(({ title, output, errorLine }) => (
            <Fold key={title} name={title} title={title} open>
              <RunOutput text={output || '(no output)'} errorLine={errorLine} />
            </Fold>
          ))}
        </div>
      )}
      {byHand.length > 0 && (
        <Fold name="byHand" title="Check by hand" open={outcome === 'unverified'}>
          <ol>
            {byHand.map((step, index) => (
              <li key={index}>
                <Markdown text={step} />
              </li>
            ))}
          </ol>
        </Fold>
      )}
      {offersTest(review) && (
        <Button look="link" onClick={() => send({ kind: 'writeTest', reviewId })}>
          <Icon name="beaker" /> Write a Regression Test
        </Button>
      )}
    </Section>
  );
}
