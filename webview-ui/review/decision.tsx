import type { JSX } from 'preact';
import type { PanelState, ReviewView } from '../../src/protocol/views';
import { send } from '../host';
import { useRemembered } from '../memory';
import { Button, Icon } from '../widgets/controls';
import { AttachButton, AttachmentList, TextBox } from '../widgets/text-box';

type Plain =
  'accept' | 'reject' | 'undo' | 'retry' | 'investigate' | 'verifyAgain' | 'verifyInTerminal' | 'changeCommand';

interface DecisionProps extends Pick<PanelState, 'attachments'> {
  readonly review: ReviewView;
}

/** The buttons for a review that is not working. They stay in sight while the diff and the proof scroll. */
export function Decision({ review, attachments }: DecisionProps): JSX.Element | null {
  const { id: reviewId, phase } = review;
  // The note outlives its box, so that an error or Cancel does not lose it.
  const [note, setNote] = useRemembered('note', '');
  const [revising, setRevising] = useRemembered('revising', false);
  const revise = (): void => {
    if (note.trim() === '') return;
    send({ kind: 'revise', reviewId, note });
    setRevising(false);
  };
  if (phase === 'working' || review.asking) return null;
  return (
    <div class="decision stack" role="group" aria-label="Decision" tabIndex={-1} data-landing>
      {revising && phase === 'review' ? (
        <>
          <TextBox
            label="What should be different?"
            focus="always"
            takesImages
            rows={3}
            value={note}
            onInput={setNote}
            onSubmit={revise}
            onEscape={() => setRevising(false)}
          />
          <AttachmentList attachments={attachments} />
          <div class="buttons">
            <Button look="primary" disabled={note.trim() === ''} onClick={revise}>
              Send
            </Button>
            <Button onClick={() => setRevising(false)}>Cancel</Button>
            <span class="grow" />
            <AttachButton />
          </div>
        </>
      ) : (
        <>
          {phase === 'stopped' && <AttachmentList attachments={attachments} />}
          <Buttons review={review} onRevise={() => setRevising(true)} />
        </>
      )}
    </div>
  );
}

function Buttons({ review, onRevise }: { review: ReviewView; onRevise: () => void }): JSX.Element {
  const { id: reviewId, phase, files, verdict, stale, task, command, diagnosis, steps, choices } = review;
  // The key keeps the focus from passing to whichever button takes a pressed one's place.
  const button = (kind: Plain, title: string, look?: 'primary'): JSX.Element => (
    <Button key={kind} look={look} onClick={() => send({ kind, reviewId })}>
      {title}
    </Button>
  );
  if (phase === 'measured') {
    return (
      <div class="buttons">
        {review.canInvestigate && button('investigate', 'Debug with AI', 'primary')}
        {button('retry', 'Run again')}
      </div>
    );
  }
  if (phase === 'accepted' || phase === 'rejected') {
    return (
      <div key={phase} class={`buttons ${phase === 'accepted' ? 'passed' : ''}`} role="status">
        <Icon name={phase === 'accepted' ? 'check' : 'discard'} />
        <span class="grow">{phase === 'accepted' ? 'Applied and saved.' : 'Rejected. No file was changed.'}</span>
        {phase === 'accepted' && stale && button('verifyAgain', 'Verify again')}
        {phase === 'accepted' ? button('undo', 'Undo') : button('retry', 'Try again')}
      </div>
    );
  }
  // A saved patch that no longer applies is on show, but there is nothing to do with it.
  const hasPatch = files.length > 0 && phase !== 'stopped';
  const isProposal = task !== 'ownChanges';
  const proven = verdict?.outcome === 'verified' && !stale;
  const canContinue = steps.length > 0 && !proven && (!hasPatch || verdict?.outcome === 'refuted');
  return (
    <div class="buttons">
      {hasPatch && stale && button('verifyAgain', 'Verify again', 'primary')}
      {hasPatch &&
        isProposal &&
        button('accept', review.applying ? 'Applying…' : 'Accept', proven ? 'primary' : undefined)}
      {hasPatch && isProposal && button('reject', choices.length > 0 ? 'Choose another' : 'Reject')}
      {isProposal && phase === 'review' && (hasPatch || diagnosis) && <Button onClick={onRevise}>Revise</Button>}
      {canContinue && button('investigate', 'Continue', 'primary')}
      {!proven && (!hasPatch || review.problem) && button('retry', 'Try again')}
      {hasPatch &&
        !proven &&
        command &&
        review.canVerifyInTerminal &&
        button('verifyInTerminal', 'Verify in this terminal')}
      {hasPatch && !proven && !command && review.canSetCommand && button('changeCommand', 'Verify with a command…')}
    </div>
  );
}
