import type { JSX } from 'preact';
import type { ReviewView, VerdictView } from '../../src/protocol/views';
import { afterColon, describePassed, markWords, outcomeTitles } from '../../src/protocol/wording';
import { RunOutput } from '../code/code-block';
import { send } from '../host';
import { Button, Fold, Icon, Section } from '../widgets/controls';
import { Linked } from '../widgets/links';
import { Markdown } from '../widgets/markdown';
import { Comparison } from './profile';

export const verdictIcons = { verified: 'pass-filled', refuted: 'error', unverified: 'warning' } as const;
const markIcons = { passed: 'check', failed: 'close', doubt: 'question', skipped: 'dash', empty: 'dash' } as const;

/** The headline, and the calls whose result the patch changes. */
export function VerdictBox({ review: { verdict, stale } }: { review: ReviewView }): JSX.Element | null {
  if (!verdict) return null;
  const { outcome, reason, behaviour = [], measurement } = verdict;
  return (
    <div class="stack">
      <div class={`callout ${stale ? 'stale' : outcome}`} role="status" aria-label="Verdict">
        <p class="row">
          <Icon name={stale ? 'history' : verdictIcons[outcome]} />
          <span class="grow">
            <strong>{stale ? `Out of date (was ${outcome})` : outcomeTitles[outcome]}:</strong>{' '}
            <Linked text={stale ? 'the project may have changed since the fix was tried.' : afterColon(reason)} />
          </span>
        </p>
        {stale && outcome !== 'verified' && <p class="indented quiet">{reason}</p>}
      </div>
      {behaviour.length > 0 && <Behaviour changes={behaviour} />}
      {measurement && <Comparison rows={measurement} />}
    </div>
  );
}

function Behaviour({ changes }: { changes: NonNullable<VerdictView['behaviour']> }): JSX.Element {
  return (
    <table class="behaviour" aria-label="What changes">
      <thead>
        <tr>
          <th scope="col">Call</th>
          <th scope="col">Before</th>
          <th scope="col">After</th>
        </tr>
      </thead>
      <tbody>
        {changes.map(({ call, before, after }, index) => (
          <tr key={index}>
            <td>{call}</td>
            <td>{before}</td>
            <td>{after}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A detail that is the headline is not said twice. */
function CheckList({ label, checks, reason }: Pick<VerdictView, 'checks' | 'reason'> & { label: string }): JSX.Element {
  return (
    <ul class="plain checks" aria-label={label}>
      {checks.map(({ title, status, detail }) => (
        <li key={title} class={`row ${status}`}>
          <Icon name={markIcons[status]} label={markWords[status]} />
          <span class="grow">
            <strong>{title}</strong>{' '}
            <span class="quiet">{detail === reason ? 'See the verdict above.' : <Linked text={detail} />}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}

function offersTest({ hasModel, canSetCommand, task, phase, regressionTest, verdict }: ReviewView): boolean {
  const isOpen = task === 'fix' && phase === 'review' && verdict?.outcome !== 'refuted';
  return isOpen && hasModel && canSetCommand && !regressionTest;
}

export function Proof({ review }: { review: ReviewView }): JSX.Element | null {
  const { id: reviewId, verdict, diagnosis } = review;
  if (!verdict) return null;
  const { outcome, reason, checks, runs } = verdict;
  const passed = checks.filter(({ status }) => status === 'passed');
  const others = checks.filter(({ status }) => status !== 'passed');
  const byHand = outcome === 'refuted' ? [] : (diagnosis?.manualChecks ?? []);
  return (
    <Section title="Checks">
      {others.length > 0 && <CheckList label="Other checks" checks={others} reason={reason} />}
      {passed.length > 0 && (
        <Fold name="passedChecks" title={describePassed(passed.length)}>
          <CheckList label="Passed checks" checks={passed} reason={reason} />
        </Fold>
      )}
      {runs.length > 0 && (
        <div class="runs">
          {runs.map(({ title, output, errorLine, isOpen }) => (
            <Fold key={title} name={title} title={title} open={isOpen}>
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
