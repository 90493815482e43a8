import type { JSX } from 'preact';
import type { VerdictView } from '../src/protocol/messages';
import { Icon } from './controls';

const outcomes = {
  verified: { title: 'Verified', icon: 'pass-filled' },
  refuted: { title: 'Refuted', icon: 'error' },
  unverified: { title: 'Unverified', icon: 'warning' },
} as const;
const statusIcons = { passed: 'check', failed: 'close', doubt: 'question', skipped: 'dash' } as const;

export function VerdictSummary({ verdict, stale }: { verdict: VerdictView; stale: boolean }): JSX.Element {
  const { title, icon } = outcomes[verdict.outcome];
  return (
    <section class={`box verdict ${stale ? 'stale' : verdict.outcome}`} role="status" aria-label="Verdict">
      <h3>
        <Icon name={stale ? 'history' : icon} /> {stale ? `Stale (was ${verdict.outcome})` : title}
      </h3>
      <p>{stale ? 'The project has changed since this patch was judged.' : verdict.reason}</p>
    </section>
  );
}

export function VerdictDetails({ verdict }: { verdict: VerdictView }): JSX.Element {
  return (
    <section>
      <h3>Checks</h3>
      <ul class="checks" aria-label="Checks">
        {verdict.checks.map(({ title, status, detail }) => (
          <li key={title} class={`row ${status}`}>
            <Icon name={statusIcons[status]} label={status} />
            <span>
              <strong>{title}</strong> <span class="quiet">{detail}</span>
            </span>
          </li>
        ))}
      </ul>
      {verdict.runs.map(({ title, output }) => (
        <details key={title} open>
          <summary>{title}</summary>
          <pre class="output" tabIndex={0}>
            <span>{output || '(no output)'}</span>
          </pre>
        </details>
      ))}
    </section>
  );
}
