import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { PanelState, ReviewView } from '../../src/protocol/views';
import { send } from '../host';
import { useRemembered } from '../memory';
import { Button, Icon } from '../widgets/controls';
import { Markdown } from '../widgets/markdown';
import { NoticeBox } from '../widgets/notice';
import { AttachButton, AttachmentList, TextBox } from '../widgets/text-box';
import { Waiting } from './waiting';

interface ConversationProps extends Pick<PanelState, 'attachments'> {
  readonly review: ReviewView;
}

export function Conversation({ review, attachments }: ConversationProps): JSX.Element | null {
  const { id: reviewId, phase, conversation, asking, waiting, draft, followUpProblem } = review;
  const [note, setNote] = useRemembered('followUp', '');
  // The words stay in the box until they are answered, so that an error does not lose them.
  useEffect(() => {
    if (conversation.at(-1)?.question === note.trim()) setNote('');
  }, [conversation]);
  if (phase === 'working' || phase === 'measured' || phase === 'stopped') return null;
  const submit = (): void => {
    if (note.trim() && !asking) send({ kind: 'followUp', reviewId, note });
  };
  return (
    <section aria-label="Conversation">
      {conversation.length > 0 && (
        <div class="stack" role="log">
          {conversation.map(({ question, answer }, index) => (
            <div key={index} class="stack">
              <p class="asked draft">{question}</p>
              <Markdown text={answer} />
            </div>
          ))}
        </div>
      )}
      <TextBox
        label="Ask a follow-up"
        placeholder="Can this happen anywhere else?"
        takesImages
        rows={2}
        value={note}
        onInput={setNote}
        onSubmit={submit}
      />
      <AttachmentList attachments={attachments} />
      {asking && waiting && <Waiting key={waiting.id} waiting={waiting} hasReplied={draft !== ''} />}
      {asking && draft && <p class="draft quiet">{draft}</p>}
      {followUpProblem && <NoticeBox notice={followUpProblem} />}
      <div class="buttons">
        <Button
          disabled={!asking && note.trim() === ''}
          onClick={asking ? () => send({ kind: 'cancel', reviewId }) : submit}
        >
          {asking ? 'Stop' : 'Ask'}
        </Button>
        {asking && <Icon name="loading codicon-modifier-spin" label="Waiting for the answer" />}
        <span class="grow" />
        <AttachButton />
      </div>
    </section>
  );
}
