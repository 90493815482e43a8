import { Fragment, type ComponentChildren, type JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ConsentQuestion, Question, ReviewView } from '../../src/protocol/views';
import { CodeBlock } from '../code/code-block';
import { FileDiff } from '../code/file-diff';
import { useInSight } from '../focus';
import { send } from '../host';
import { useDraft } from '../memory';
import { Button, Icon } from '../widgets/controls';
import { Linked } from '../widgets/links';
import { Markdown } from '../widgets/markdown';
import { TextBox } from '../widgets/text-box';
import { ServerChoice, type ServerAnswer } from './server-choice';

const contained = 'Tracefix asks for permission before a run on the copy reaches a real server or file.';

export function QuestionCard({ review, question }: { review: ReviewView; question: Question }): JSX.Element {
  const approval = (yes: string, look?: 'primary'): JSX.Element => (
    <div class="buttons">
      <Button look={look} onClick={() => send({ kind: 'answerApproval', reviewId: review.id, run: true })}>
        {yes}
      </Button>
      <Button onClick={() => send({ kind: 'answerApproval', reviewId: review.id, run: false })}>Don't run</Button>
    </div>
  );
  switch (question.kind) {
    case 'consent':
      return <Consent review={review} question={question} />;
    case 'fact':
      return <Fact reviewId={review.id} text={question.text} />;
    case 'access':
      return <Access reviewId={review.id} text={question.text} />;
    case 'risk':
      return (
        <Card icon="warning" title="Read this patch before it runs">
          <ul>
            {question.risks.map((risk) => (
              <li key={risk}>
                <Linked text={risk} />
              </li>
            ))}
          </ul>
          {approval('Run this patch')}
        </Card>
      );
    case 'command':
      return (
        <Card icon="terminal" title={`Run this ${question.files.length > 0 ? 'new test' : 'command'} on a copy?`}>
          <p>{question.reason}</p>
          <CodeBlock text={question.line} language="" />
          {question.files.map((file) => (
            <FileDiff key={file.path} file={file} />
          ))}
          <p class="quiet">{contained}</p>
          {approval('Run', 'primary')}
        </Card>
      );
  }
}

function Card({ icon, title, children }: { icon: string; title: string; children: ComponentChildren }): JSX.Element {
  const card = useInSight();
  return (
    <section ref={card} class={`card ${icon === 'warning' ? 'doubt' : ''}`} aria-label={title}>
      <div role="alert">
        <h3 class="row" tabIndex={-1} data-landing>
          <Icon name={icon} /> {title}
        </h3>
      </div>
      {children}
    </section>
  );
}

function Consent({ review, question }: { review: ReviewView; question: ConsentQuestion }): JSX.Element {
  const [command, setCommand] = useDraft(`command/${review.id}`, question.command);
  const { server } = question;
  // Not remembered, since a pasted request may hold a cookie.
  const [served, setServed] = useState<ServerAnswer>({ afterwards: server.afterwards, request: server.text });
  const hasRequest = served.afterwards === 'nothing' || served.request.trim() !== '' || server.known !== null;
  const isEmpty = command.trim() === '' || !(hasRequest || server.isRestarted);
  const measures = review.task !== 'fix' && review.task !== 'ownChanges' && !review.hang && !review.profile;
  const answer = (choice: 'run' | 'runInTerminal' | 'restart' | 'skip') => () =>
    send({ kind: 'answerConsent', reviewId: review.id, answer: choice, command, ...served });
  const submit = (): void => {
    if (!isEmpty) answer('run')();
  };
  return (
    <Card icon="shield" title={measures ? 'Run this and measure it?' : 'Try fixes by running this on a copy?'}>
      <TextBox label="Command" code focus="ifHere" rows={2} value={command} onInput={setCommand} onSubmit={submit} />
      {!measures && <ServerChoice server={server} value={served} onChange={setServed} onSubmit={submit} />}
      <dl>
        {question.facts.map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
      <p>
        {measures && 'It runs once in your project. Fixes that you then ask for are tried on a copy. '}
        {contained} Your answer is remembered for this workspace.
      </p>
      {question.caveat && <p class="quiet">{question.caveat}</p>}
      <div class="buttons">
        <Button look="primary" disabled={isEmpty} onClick={answer('run')}>
          {measures ? 'Run and measure' : 'Run and verify'}
        </Button>
        {server.canRestart && served.afterwards === 'request' && (
          <Button onClick={answer('restart')}>Restart with Tracefix</Button>
        )}
        <Button onClick={answer('skip')}>Don't run</Button>
      </div>
      {review.canVerifyInTerminal && served.afterwards === 'nothing' && (
        <Button look="link" disabled={isEmpty} onClick={answer('runInTerminal')}>
          Use this terminal's environment
        </Button>
      )}
    </Card>
  );
}

function Access({ reviewId, text }: { reviewId: string; text: string }): JSX.Element {
  const answer = (choice: 'once' | 'always' | 'no') => () => send({ kind: 'answerAccess', reviewId, answer: choice });
  return (
    <Card icon="warning" title="Let this run reach outside the copy?">
      <p>{text}</p>
      <div class="buttons">
        <Button look="primary" onClick={answer('once')}>
          Allow once
        </Button>
        <Button onClick={answer('always')}>Always for this project</Button>
        <Button onClick={answer('no')}>Don't allow</Button>
      </div>
    </Card>
  );
}

function Fact({ reviewId, text }: { reviewId: string; text: string }): JSX.Element {
  const [answer, setAnswer] = useDraft(`answer/${reviewId}`);
  const submit = (): void => {
    if (answer.trim()) send({ kind: 'answerQuestion', reviewId, text: answer });
  };
  return (
    <Card icon="question" title="A question for you">
      <Markdown text={text} />
      <TextBox label="Your answer" focus="ifHere" rows={2} value={answer} onInput={setAnswer} onSubmit={submit} />
      <div class="buttons">
        <Button look="primary" disabled={answer.trim() === ''} onClick={submit}>
          Answer
        </Button>
        <Button onClick={() => send({ kind: 'answerQuestion', reviewId, text: null })}>I don't know</Button>
        <Button onClick={() => send({ kind: 'cancel', reviewId })}>Cancel</Button>
      </div>
    </Card>
  );
}
