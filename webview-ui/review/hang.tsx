import type { JSX } from 'preact';
import type { HangView } from '../../src/protocol/findings';
import { CodeBlock } from '../code/code-block';
import { Fold, Icon } from '../widgets/controls';
import { Linked, PlaceLink, Sentence } from '../widgets/links';

const kindLooks: Readonly<Record<HangView['kind'], { title: string; icon: string; tone: string }>> = {
  'busy-loop': { title: 'Stuck in a busy loop', icon: 'sync', tone: 'error' },
  deadlock: { title: 'Deadlock', icon: 'lock', tone: 'error' },
  wait: { title: 'Stuck waiting', icon: 'watch', tone: 'error' },
  progressing: { title: 'Not stuck: it makes progress', icon: 'info', tone: 'info' },
  finished: { title: 'Not stuck: it ended', icon: 'info', tone: 'info' },
};
const openThreads = 4;

export function Hang({ hang, open }: { hang: HangView; open: boolean }): JSX.Element {
  const { title, icon, tone } = kindLooks[hang.kind];
  return (
    <section aria-label="Hang report">
      <div class={`callout ${tone}`} role="status">
        <h3 class="row">
          <Icon name={icon} /> {title}
        </h3>
        <p class="indented">
          <Sentence text={hang.summary} />
        </p>
        {hang.kind === 'finished' && (
          <p class="indented quiet">This run had no keyboard, so it could not wait for typing.</p>
        )}
      </div>
      {hang.threads.map(({ name, kind, state, frames, variables = {} }, index) => (
        <Fold
          key={index}
          name={`thread/${index}`}
          open={open && index < openThreads && frames.some(({ library }) => !library)}
          title={
            <>
              <strong>{name}</strong> <span class="quiet">{kind === 'task' ? `task, ${state}` : state}</span>
            </>
          }
        >
          <ol class="plain indented">
            {frames.toReversed().map((frame, depth) => (
              <li key={depth} class={frame.library ? 'row frame-row quiet' : 'row frame-row'} title={frame.path}>
                <span class="grow code">{frame.function ?? '(anonymous)'}</span>
                <PlaceLink place={frame}>{`${frame.path.split(/[\\/]/).at(-1)}:${frame.line}`}</PlaceLink>
              </li>
            ))}
          </ol>
          {Object.keys(variables).length > 0 && (
            <div class="indented">
              <CodeBlock
                text={Object.entries(variables)
                  .map(([variable, value]) => `${variable} = ${value}`)
                  .join('\n')}
                language="python"
              />
            </div>
          )}
        </Fold>
      ))}
      {hang.handles.length > 0 && (
        <Fold name="handles" title={<strong>Open handles</strong>} open={open}>
          <ul class="plain indented handles">
            {hang.handles.map((handle, index) => (
              <li key={index}>
                <Linked text={handle} />
              </li>
            ))}
          </ul>
        </Fold>
      )}
    </section>
  );
}
