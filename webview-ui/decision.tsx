import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ReviewView } from '../src/protocol/messages';
import { Button, Icon, TextBox } from './controls';
import { send } from './host';

type Plain = 'accept' | 'reject' | 'undo' | 'retry' | 'verifyAgain' | 'verifyInTerminal' | 'changeCommand';

/** The buttons for a review that is not working. */
export function Decision({ review }: { review: ReviewView }): JSX.Element | null {
  const { id: reviewId, phase, files, verdict, stale, ownChanges } = review;
  // The note outlives its box, so that an error or Cancel does not lose it.
  const [note, setNote] = useState('');
  const [revising, setRevising] = useState(false);
  const button = (kind: Plain, title: string, look?: 'primary'): JSX.Element => (
    <Button look={look} onClick={() => send({ kind, reviewId })}>
      {title}
    </Button>
  );
  const revise = (): void => {
    if (note.trim() === '') return;
    send({ kind: 'revise', reviewId, note });
    setRevising(false);
  };

  if (phase === 'working') return null;
  if (phase === 'accepted' || phase === 'rejected') {
    return (
      <div class="buttons" role="status">
        <Icon name={phase === 'accepted' ? 'check' : 'discard'} />
        <span class="grow">{phase === 'accepted' ? 'Applied and saved.' : 'Rejected. No file was changed.'}</span>
        {phase === 'accepted' && stale && button('verifyAgain', 'Verify again')}
        {phase === 'accepted' ? button('undo', 'Undo') : button('retry', 'Try again')}
      </div>
    );
  }
  if (revising) {
    return (
      <section>
        <TextBox
          label="What should be different?"
          rows={3}
          value={note}
          onInput={setNote}
          onSubmit={revise}
          onEscape={() => setRevising(false)}
        />
        <div class="buttons">
          <Button look="primary" disabled={note.trim() === ''} onClick={revise}>
            Send
          </Button>
          <Button onClick={() => setRevising(false)}>Cancel</Button>
        </div>
      </section>
    );
  }
  const hasPatch = files.length > 0;
  const proven = verdict?.outcome === 'verified' && !stale;
  return (
    <div class="buttons">
      {hasPatch && stale && button('verifyAgain', 'Verify again', 'primary')}
      {hasPatch && !ownChanges && button('accept', 'Accept', proven ? 'primary' : undefined)}
      {hasPatch && !ownChanges && button('reject', 'Reject')}
      {!ownChanges && (hasPatch || review.diagnosis) && <Button onClick={() => setRevising(true)}>Revise</Button>}
      {!proven && (!hasPatch || review.problem) && button('retry', 'Try again')}
      {hasPatch &&
        !proven &&
        review.command &&
        review.canVerifyInTerminal &&
        button('verifyInTerminal', 'Verify in this terminal')}
      {hasPatch && !review.command && review.canSetCommand && button('changeCommand', 'Verify with a command…')}
    </div>
  );
}
