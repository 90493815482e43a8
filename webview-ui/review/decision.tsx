import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Notice, PanelState, ReviewView } from '../../src/protocol/views';
import { send } from '../host';
import { useRemembered } from '../memory';
import { Button, Icon } from '../widgets/controls';
import { NoticeBox } from '../widgets/notice';
import { AttachButton, AttachmentList, TextBox } from '../widgets/text-box';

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
function button(
  { id: reviewId }: ReviewView,
  kind: Step | 'accept' | 'reject' | 'undo',
  title: string,
  isPrimary = false,
): JSX.Element {
  return (
    <Button key={kind} look={isPrimary ? 'primary' : undefined} onClick={() => send({ kind, reviewId })}>
      {title}
    </Button>
  );
}

function Buttons({ review, onRevise }: { review: ReviewView; onRevise: () => void }): JSX.Element {
  const { phase } = review;
  if (phase === 'accepted' || phase === 'rejected') return <Decided key={phase} review={review} />;
  if (phase === 'measured') {
    return (
      <div class="buttons">
        {review.canInvestigate && button(review, 'investigate', 'Debug with AI', true)}
        {button(review, 'retry', 'Run again', !review.canInvestigate)}
      </div>
    );
  }
  return <Undecided review={review} onRevise={onRevise} />;
}

/** The best next step leads. Any other way to go on is behind "More". */
function Undecided({ review, onRevise }: { review: ReviewView; onRevise: () => void }): JSX.Element {
  const { phase, files, task, diagnosis, applying, choices, hasModel, verdict } = review;
  // A saved patch that no longer applies is on show, but there is nothing to do with it.
  const hasPatch = files.length > 0 && phase !== 'stopped';
  const isProven = verdict?.outcome === 'verified' && !review.stale;
  const isProposal = task !== 'ownChanges';
  const canRevise = isProposal && phase === 'review' && (hasPatch || diagnosis);
  const [next, ...others] = isProven ? [] : nextSteps(review, hasPatch);
  const revisionLeads = !next && hasModel && verdict?.outcome === 'refuted';
  return (
    <div class="buttons">
      {next && button(review, next, stepTitles[next], !leadsElsewhere(review, hasPatch))}
      {hasPatch &&
        isProposal && [
          button(review, 'accept', applying ? 'Applying…' : 'Accept', isProven),
          button(review, 'reject', choices.length > 0 ? 'Choose another' : 'Reject'),
        ]}
      {canRevise && (
        <Button look={revisionLeads ? 'primary' : undefined} onClick={onRevise}>
          Revise
        </Button>
      )}
      {others.length > 0 && <More>{others.map((step) => button(review, step, stepTitles[step]))}</More>}
    </div>
  );
}

function More({ children }: { children: ComponentChildren }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isOpen ? 'Less' : 'More'}
      </button>
      {isOpen && children}
    </>
  );
}

function Decided({ review }: { review: ReviewView }): JSX.Element {
  const isAccepted = review.phase === 'accepted';
  return (
    <div class={`buttons ${isAccepted ? 'passed' : ''}`} role="status">
      <Icon name={isAccepted ? 'check' : 'discard'} />
      <span class="grow">{isAccepted ? 'Applied and saved.' : 'Rejected. The fix was not applied.'}</span>
      {isAccepted && review.stale && button(review, 'verifyAgain', 'Verify again', true)}
      {button(review, 'undo', 'Undo')}
      {!isAccepted && button(review, 'retry', 'Try again', true)}
    </div>
  );
}

const stepTitles = {
  confirmTest: 'This test is what I meant',
  verifyAgain: 'Verify again',
  investigate: 'Continue',
  changeCommand: 'Verify with a command…',
  verifyInTerminal: "Use this terminal's environment",
  retry: 'Try again',
} as const;
type Step = keyof typeof stepTitles;

/** What may yet lead to a verified fix, the most promising first. */
function nextSteps(review: ReviewView, hasPatch: boolean): Step[] {
  const { steps, verdict, stale, problem, command, regressionTest, canVerifyInTerminal, canSetCommand } = review;
  const canContinue = steps.length > 0 && (!hasPatch || verdict?.outcome === 'refuted');
  if (!hasPatch) return canContinue ? ['investigate', 'retry'] : ['retry'];
  const needsCommand = !command && canSetCommand;
  const offers: [Step, unknown][] = [
    ['confirmTest', !stale && regressionTest && verdict?.awaitsConfirmation],
    ['verifyAgain', stale && (regressionTest || !needsCommand || review.isReopened)],
    ['investigate', canContinue],
    ['changeCommand', needsCommand],
    ['verifyInTerminal', command && canVerifyInTerminal],
    ['retry', problem],
  ];
  return offers.flatMap(([step, isOffered]) => (isOffered ? [step] : []));
}

/** Whether the user's next step is above the buttons: picking a fix, or connecting a model. */
function leadsElsewhere(review: ReviewView, hasPatch: boolean): boolean {
  return !hasPatch && (review.choices.length > 0 || lacksModel(review));
}

/** Only a model can go further, and the notice that says so has the button for it. */
export function lacksModel({ hasModel, files, choices, diagnosis, problem }: ReviewView): boolean {
  const hasAnswer = files.length + choices.length > 0 || Boolean(diagnosis?.userAction);
  return !hasModel && !hasAnswer && problem?.actions[0] === 'connectModel';
}
