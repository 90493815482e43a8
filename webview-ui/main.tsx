import '@vscode/codicons/dist/codicon.css';
import './main.css';
import { render, type JSX } from 'preact';
import type { PanelState } from '../src/protocol/messages';
import { Button, NoticeBox } from './controls';
import { FailureList, PasteBox } from './failure-list';
import { onState, send } from './host';
import { ReviewPane } from './review';

function App({ state }: { state: PanelState }): JSX.Element {
  const { notice, pasteBox, review, model, mutedCount } = state;
  return (
    <>
      {notice && <NoticeBox notice={notice} onDismiss={() => send({ kind: 'dismissNotice' })} />}
      {pasteBox && <PasteBox />}
      {review ? (
        <ReviewPane review={review} failureCount={state.entries.length} />
      ) : (
        <FailureList entries={state.entries} />
      )}
      <footer>
        <Button look="link" onClick={() => send({ kind: 'action', action: 'connectModel' })}>
          {model ? `Model: ${model}` : 'No model: built-in rules only'}
        </Button>
        {mutedCount > 0 && (
          <Button look="link" onClick={() => send({ kind: 'action', action: 'unmute' })}>
            {mutedCount} muted
          </Button>
        )}
      </footer>
    </>
  );
}

const root = document.getElementById('app');
if (root) onState((state) => render(<App state={state} />, root));
