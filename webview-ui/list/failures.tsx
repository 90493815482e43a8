import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { EntryView, NoticeAction } from '../../src/protocol/views';
import { Output } from '../code/code-block';
import { moveWithArrows } from '../focus';
import { send } from '../host';
import { Button, Fold, Icon, IconButton } from '../widgets/controls';
import { Link } from '../widgets/links';
import { actionLooks } from '../widgets/notice';

const otherStarts: readonly NoticeAction[] = ['describe', 'runWithTracefix', 'findHang', 'profileCpu', 'profileMemory'];

export function FailureList({ entries }: { entries: readonly EntryView[] }): JSX.Element {
  const rows = useMemo(() => entries.map((entry) => <Entry key={entry.id} entry={entry} />), [entries]);
  if (entries.length === 0) return <Welcome />;
  return (
    <ul
      class="plain entries"
      aria-label="Failures"
      tabIndex={-1}
      data-landing
      onKeyDown={(event) => moveWithArrows(event, '.buttons > button:first-child')}
    >
      {rows}
    </ul>
  );
}

function Welcome(): JSX.Element {
  return (
    <section class="welcome">
      <h2 tabIndex={-1} data-landing>
        No failures
      </h2>
      <p>
        Run a program in the terminal or under the debugger. If it fails, it shows up here. Nothing is sent or run until
        you ask.
      </p>
      <Button look="primary" onClick={() => send({ kind: 'action', action: 'paste' })}>
        {actionLooks.paste.title}
      </Button>
      <ul class="plain stack">
        {otherStarts.map((action) => (
          <li key={action}>
            <Button look="link" onClick={() => send({ kind: 'action', action })}>
              <Icon name={actionLooks[action].icon} /> {actionLooks[action].title}
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Entry({ entry }: { entry: EntryView }): JSX.Element {
  const { id: entryId, headline, place, origin, count, tests } = entry;
  return (
    <li class="row error">
      <Icon name="error" />
      <div class="stack grow">
        <div class="row">
          <span class="headline grow" title={headline}>
            {headline}
          </span>
          {count > 1 && tests.length < 2 && (
            <span class="badge" title={`Seen ${count} times`}>
              ×{count}
            </span>
          )}
        </div>
        <div class="whereabouts">
          {place && <Link onOpen={() => send({ kind: 'reveal', entryId })}>{place}</Link>}
          <span class="quiet origin" title={origin}>
            {origin}
          </span>
        </div>
        {tests.length > 1 && (
          <Fold name={`tests/${headline}`} title={`${tests.length} tests fail with this error`}>
            <Output text={tests.join('\n')} />
          </Fold>
        )}
        <div class="buttons">
          <Button onClick={() => send({ kind: 'debug', entryId })}>Debug with AI</Button>
          <span class="grow" />
          <IconButton icon="bell-slash" label="Mute" onClick={() => send({ kind: 'mute', entryId })} />
          <IconButton icon="close" label="Dismiss" onClick={() => send({ kind: 'dismiss', entryId })} />
        </div>
      </div>
    </li>
  );
}
