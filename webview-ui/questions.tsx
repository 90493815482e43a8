import { Fragment, type JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ConsentQuestion, ReviewView } from '../src/protocol/messages';
import { Button, TextBox } from './controls';
import { send } from './host';

export function ConsentCard({ review, question }: { review: ReviewView; question: ConsentQuestion }): JSX.Element {
  const [command, setCommand] = useState(question.command);
  const isEmpty = command.trim() === '';
  const answer = (choice: 'run' | 'runInTerminal' | 'skip') => () =>
    send({ kind: 'answerConsent', reviewId: review.id, answer: choice, command });
  return (
    <section class="box" aria-label="Permission to run">
      <h3>Try fixes by running this on a copy?</h3>
      <TextBox
        label="Command"
        code
        rows={2}
        value={command}
        onInput={setCommand}
        onSubmit={() => !isEmpty && answer('run')()}
      />
      <dl>
        {question.facts.map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
      <p>
        A copy is no sandbox: databases and the network are live, and the proposed code will run. Your answer is
        remembered for this workspace.
      </p>
      {question.caveat && <p class="quiet">{question.caveat}</p>}
      <div class="buttons">
        <Button look="primary" disabled={isEmpty} onClick={answer('run')}>
          Run and verify
        </Button>
        {review.canVerifyInTerminal && (
          <Button disabled={isEmpty} onClick={answer('runInTerminal')}>
            Verify in this terminal
          </Button>
        )}
        <Button onClick={answer('skip')}>Don't run</Button>
      </div>
    </section>
  );
}

export function RiskCard({ reviewId, risks }: { reviewId: string; risks: readonly string[] }): JSX.Element {
  return (
    <section class="box warning" role="alert">
      <h3>Read this patch before it runs</h3>
      <ul>
        {risks.map((risk) => (
          <li key={risk}>{risk}</li>
        ))}
      </ul>
      <div class="buttons">
        <Button onClick={() => send({ kind: 'answerRisk', reviewId, run: true })}>Run this patch</Button>
        <Button onClick={() => send({ kind: 'answerRisk', reviewId, run: false })}>Don't run</Button>
      </div>
    </section>
  );
}
