import type { ComponentChildren, JSX } from 'preact';
import type { Notice, PanelState, ReviewView } from '../../src/protocol/views';
import { send } from '../host';
import { useRemembered } from '../memory';
import { Button, Icon } from '../widgets/controls';
import { NoticeBox } from '../widgets/notice';
import { AttachButton, AttachmentList, TextBox } from '../widgets/text-box';

type Plain =
  | 'accept'
  | 'confirmTest'
  | 'reject'
  | 'undo'
  | 'retry'
  | 'investigate'
  | 'verifyAgain'
  | 'verifyInTerminal'
  | 'changeCommand';

const needsModel: Notice = {
  message: 'Only a model can revise a fix, and none is connected.',
  actions: ['connectModel'],
};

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
  const isRevising = revising && phase === 'review';
  return (
    <div class="decision stack" role="group" aria-label="Decision" tabIndex={-1} data-landing>
      {isRevising && !review.hasModel && <NoticeBox notice={needsModel} onDismiss={() => setRevising(false)} />}
      {isRevising && review.hasModel ? (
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

// The key keeps the focus from passing to whichever button takes a pressed one's place.
function button({ id: reviewId }: ReviewView, kind: Plain, title: string, isPrimary = false): JSX.Element {
  return (
    <Button key={kind} look={isPrimary ? 'primary' : undefined} onClick={() => send({ kind, reviewId })}>
      {title}
    </Button>
  );
}

function Buttons({ review, onRevise }: { review: ReviewView; onRevise: () => void }): JSX.Element {
  const { phase, files, task, diagnosis } = review;
  if (phase === 'accepted' || phase === 'rejected') return <Decided key={phase} review={review} />;
  if (phase === 'measured') {
    return (
      <div class="buttons">
        {review.canInvestigate && button(review, 'investigate', 'Debug with AI', true)}
        {button(review, 'retry', 'Run again')}
      </div>
    );
  }
  // A saved patch that no longer applies is on show, but there is nothing to do with it.
  const hasPatch = files.length > 0 && phase !== 'stopped';
  const isProven = review.verdict?.outcome === 'verified' && !review.stale;
  const canRevise = task !== 'ownChanges' && phase === 'review' && (hasPatch || diagnosis);
  return (
    <div class="buttons">
      {hasPatch && onPatch(review, isProven)}
      {canRevise && <Button onClick={onRevise}>Revise</Button>}
      {!isProven && waysOn(review, hasPatch)}
    </div>
  );
}

function Decided({ review }: { review: ReviewView }): JSX.Element {
  const isAccepted = review.phase === 'accepted';
  return (
    <div class={`buttons ${isAccepted ? 'passed' : ''}`} role="status">
      <Icon name={isAccepted ? 'check' : 'discard'} />
      <span class="grow">{isAccepted ? 'Applied and saved.' : 'Rejected. The fix was not applied.'}</span>
      {isAccepted && review.stale && button(review, 'verifyAgain', 'Verify again')}
      {button(review, 'undo', 'Undo')}
      {!isAccepted && button(review, 'retry', 'Try again')}
    </div>
  );
}

function onPatch(review: ReviewView, isProven: boolean): ComponentChildren {
  const { stale, task, applying, choices } = review;
  const isProposal = task !== 'ownChanges';
  const asksUser = !stale && review.regressionTest !== null && review.verdict?.awaitsConfirmation;
  return [
    asksUser && button(review, 'confirmTest', 'This test is what I meant', true),
    stale && button(review, 'verifyAgain', 'Verify again', true),
    isProposal && button(review, 'accept', applying ? 'Applying…' : 'Accept', isProven),
    isProposal && button(review, 'reject', choices.length > 0 ? 'Choose another' : 'Reject'),
  ];
}

/** What may yet lead to a proof. */
function waysOn(review: ReviewView, hasPatch: boolean): ComponentChildren {
  const { steps, verdict, problem, command, canVerifyInTerminal, canSetCommand } = review;
  const canContinue = steps.length > 0 && (!hasPatch || verdict?.outcome === 'refuted');
  return [
    canContinue && button(review, 'investigate', 'Continue', !(hasPatch && review.stale)),
    (!hasPatch || problem) && button(review, 'retry', 'Try again'),
    hasPatch && command && canVerifyInTerminal && button(review, 'verifyInTerminal', 'Verify in this terminal'),
    hasPatch && !command && canSetCommand && button(review, 'changeCommand', 'Verify with a command…'),
  ];
}
