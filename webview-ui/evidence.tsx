import type { JSX } from 'preact';
import type { EvidenceView } from '../src/protocol/messages';

export function Evidence({ evidence, open }: { evidence: EvidenceView; open: boolean }): JSX.Element {
  return (
    <details open={open}>
      <summary>Evidence</summary>
      {evidence.sections.map(({ title, text }) => (
        <div key={title}>
          <h4>{title}</h4>
          <pre tabIndex={0}>{text}</pre>
        </div>
      ))}
      {evidence.omitted.length > 0 && <p class="quiet">Left out to fit the model: {evidence.omitted.join('; ')}</p>}
    </details>
  );
}
