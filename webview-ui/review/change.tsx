import type { JSX } from 'preact';
import type { FileView, ReviewView } from '../../src/protocol/views';
import { FileDiff } from '../code/file-diff';
import { send } from '../host';
import { Button, Section } from '../widgets/controls';
import { Markdown } from '../widgets/markdown';

export function Change({ review }: { review: ReviewView }): JSX.Element {
  const { files, id: reviewId, task, phase, regressionTest } = review;
  const side = task === 'ownChanges' || phase === 'accepted' ? 'after' : 'before';
  const group = (title: string, belongs: (file: FileView) => boolean, note?: string): JSX.Element | false =>
    files.some(belongs) && (
      <Section title={title}>
        {note && <p class="quiet">{note}</p>}
        {files.map(
          (file, index) =>
            belongs(file) && (
              <FileDiff
                key={file.path}
                file={file}
                side={side}
                onOpenDiff={phase === 'stopped' ? undefined : () => send({ kind: 'openDiff', reviewId, index })}
              />
            ),
        )}
      </Section>
    );
  const isProof = ({ path, editedTest }: FileView): boolean => path === regressionTest && !editedTest;
  return (
    <>
      {group(task === 'ownChanges' ? 'Your changes' : 'Fix', (file) => !file.editedTest && !isProof(file))}
      {group('Regression test', isProof)}
      {group(
        'Changes to existing tests',
        (file) => file.editedTest,
        'Sometimes the test is what is wrong. That is your call.',
      )}
    </>
  );
}

export function Choices({ review }: { review: ReviewView }): JSX.Element | null {
  const { id: reviewId, choices, files, phase } = review;
  if (choices.length === 0 || files.length > 0 || phase === 'working') return null;
  return (
    <Section title="Choose a fix">
      <p class="quiet">
        Only you know which one is right. None is verified yet: the one that you pick is tried on a copy.
      </p>
      {choices.map((choice, index) => (
        <div key={index} class="stack choice" role="group" aria-label={choice.label.replaceAll('`', '')}>
          <div class="row centred">
            <div class="grow">
              <Markdown text={choice.label} />
            </div>
            <Button onClick={() => send({ kind: 'choose', reviewId, index })}>Try this</Button>
          </div>
          {choice.files.map((file) => (
            <FileDiff key={file.path} file={file} compact />
          ))}
        </div>
      ))}
    </Section>
  );
}
