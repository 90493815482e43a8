import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { EntryView } from '../src/protocol/messages';
import { ActionButtons, Button, IconButton, TextBox } from './controls';
import { send } from './host';

export function FailureList({ entries }: { entries: readonly EntryView[] }): JSX.Element {
  if (entries.length === 0) {
    return (
      <section>
        <h2>No failures</h2>
        <p class="quiet">
          Run a program in the terminal or under the debugger. If it fails, it shows up here. Nothing is sent or run
          until you ask.
        </p>
        <ActionButtons actions={['paste', 'runWithTracefix']} />
      </section>
    );
  }
  return (
    <ul class="entries" aria-label="Failures">
      {entries.map((entry) => (
        <Entry key={entry.id} entry={entry} />
      ))}
    </ul>
  );
}

function Entry({ entry }: { entry: EntryView }): JSX.Element {
  const { id: entryId, headline, place, origin, count, tests } = entry;
  return (
    <li>
      <div class="row">
        <span class="headline grow">{headline}</span>
        {count > 1 && tests.length < 2 && (
          <span class="badge" title={`Seen ${count} times`}>
            ×{count}
          </span>
        )}
      </div>
      <Whereabouts place={place} origin={origin} onReveal={() => send({ kind: 'reveal', entryId })} />
      {tests.length > 1 && (
        <details>
          <summary>{tests.length} tests fail from this</summary>
          <pre>{tests.join('\n')}</pre>
        </details>
      )}
      <div class="buttons">
        <Button look="primary" onClick={() => send({ kind: 'debug', entryId })}>
          Debug with AI
        </Button>
        <span class="grow" />
        <IconButton icon="bell-slash" label="Mute" onClick={() => send({ kind: 'mute', entryId })} />
        <IconButton icon="close" label="Dismiss" onClick={() => send({ kind: 'dismiss', entryId })} />
      </div>
    </li>
  );
}

export function Whereabouts({
  place,
  origin,
  onReveal,
}: {
  place: string | null;
  origin: string;
  onReveal: () => void;
}): JSX.Element {
  return (
    <div class="whereabouts">
      {place && (
        <Button look="link" onClick={onReveal}>
          {place}
        </Button>
      )}
      <span class="quiet origin" title={origin}>
        {origin}
      </span>
    </div>
  );
}

export function PasteBox(): JSX.Element {
  const [text, setText] = useState('');
  const submit = (): void => send({ kind: 'pasted', text });
  const close = (): void => send({ kind: 'closePasteBox' });
  return (
    <section class="box">
      <TextBox
        label="Paste a traceback or log"
        code
        rows={8}
        value={text}
        onInput={setText}
        onSubmit={submit}
        onEscape={close}
      />
      <div class="buttons">
        <Button look="primary" disabled={text.trim() === ''} onClick={submit}>
          Debug with AI
        </Button>
        <Button onClick={close}>Cancel</Button>
      </div>
    </section>
  );
}
