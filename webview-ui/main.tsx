import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/list.css';
import './styles/review.css';
import './styles/findings.css';
import './styles/code.css';
import { render, type JSX } from 'preact';
import type { PanelState } from '../src/protocol/views';
import { describeUnwatched } from '../src/protocol/wording';
import { keepFocusInside } from './focus';
import { onState, send } from './host';
import { DescribeBox, PasteBox } from './list/boxes';
import { FailureList } from './list/failures';
import { SavedList } from './list/saved';
import { Scope, useRememberedScroll } from './memory';
import { ReviewPane } from './review/review';
import { Button, Icon } from './widgets/controls';
import { NoticeBox } from './widgets/notice';

function App({ state }: { state: PanelState }): JSX.Element {
  const { notice, box, review, model, mutedCount, attachments } = state;
  const scope = box ?? review?.key ?? 'list';
  useRememberedScroll(scope);
  return (
    <Scope.Provider value={scope}>
      <h1 class="unseen">Tracefix</h1>
      {notice && <NoticeBox notice={notice} onDismiss={() => send({ kind: 'dismissNotice' })} />}
      {box === 'paste' && <PasteBox />}
      {box === 'describe' && <DescribeBox attachments={attachments} />}
      {!box && review && <ReviewPane key={review.key} review={review} panel={state} />}
      {!box && !review && <Lists state={state} />}
      <footer>
        <Button look="link" onClick={() => send({ kind: 'action', action: 'connectModel' })}>
          <Icon name={model ? 'sparkle' : 'plug'} /> {model ? `Model: ${model}` : 'No model: built-in rules only'}
        </Button>
        {mutedCount > 0 && (
          <Button look="link" onClick={() => send({ kind: 'action', action: 'unmute' })}>
            <Icon name="bell-slash" /> {mutedCount} muted
          </Button>
        )}
      </footer>
    </Scope.Provider>
  );
}

function Lists({ state: { unwatched, entries, saved, unreadable } }: { state: PanelState }): JSX.Element {
  return (
    <>
      {unwatched.length > 0 && <NoticeBox notice={{ message: describeUnwatched(unwatched), actions: [] }} />}
      <FailureList entries={entries} />
      <SavedList saved={saved} unreadable={unreadable} />
    </>
  );
}

const root = document.getElementById('app');
if (root) {
  keepFocusInside(root);
  onState((state) => render(<App state={state} />, root));
}
