import type { JSX } from 'preact';
import type { FileView, ReviewView } from '../src/protocol/messages';
import { IconButton } from './controls';
import { send } from './host';

const signs = { added: '+', removed: '−', context: ' ', gap: ' ' } as const;

export function Diffs({ review }: { review: ReviewView }): JSX.Element | null {
  const { files, id: reviewId, ownChanges } = review;
  const group = (title: string, editedTest: boolean, note?: string): JSX.Element | false =>
    files.some((file) => file.editedTest === editedTest) && (
      <section aria-label={title}>
        <h3>{title}</h3>
        {note && <p class="quiet">{note}</p>}
        {files.map(
          (file, index) =>
            file.editedTest === editedTest && (
              <FileDiff key={file.path} file={file} onOpen={() => send({ kind: 'openDiff', reviewId, file: index })} />
            ),
        )}
      </section>
    );
  return (
    <>
      {group(ownChanges ? 'Your changes' : 'Fix', false)}
      {group('Changes to existing tests', true, 'Sometimes the test is what is wrong. That is your call.')}
    </>
  );
}

function FileDiff({ file, onOpen }: { file: FileView; onOpen: () => void }): JSX.Element {
  return (
    <div class="diff">
      <div class="row file">
        <span class="grow">
          {file.path} {file.status && <span class="quiet">({file.status})</span>}
        </span>
        <IconButton icon="diff" label={`Open ${file.path} in the diff editor`} onClick={onOpen} />
      </div>
      <div class="lines code">
        {file.lines.map(({ kind, number, text }, index) => (
          <div key={index} class={`line ${kind}`}>
            <span class="number" aria-hidden="true">
              {number}
            </span>
            <span class="sign">{signs[kind]}</span>
            <span class="text">{text}</span>
          </div>
        ))}
      </div>
    </div>
  );
}
