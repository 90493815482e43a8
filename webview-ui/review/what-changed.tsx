import type { JSX } from 'preact';
import type { ReviewView } from '../../src/protocol/views';
import { Output } from '../code/code-block';
import { FileDiff } from '../code/file-diff';
import { send } from '../host';
import { Button, Fold, Section } from '../widgets/controls';

export function WhatChanged({ review }: { review: ReviewView }): JSX.Element | null {
  const { id: reviewId, whatChanged, phase, files: fix } = review;
  if (!whatChanged || phase === 'working') return null;
  const { findings, files, deprecations, offer } = whatChanged;
  const isOffered = offer !== null && phase === 'review';
  if (findings.length === 0 && !isOffered) return null;
  return (
    <Section title="What changed">
      {findings.map((finding) => (
        <p key={finding}>{finding}</p>
      ))}
      {files.length > 0 && (
        // Beside a fix, a second diff would be taken for part of it.
        <Fold name="what changed" title="The lines that broke it" open={fix.length === 0}>
          {files.map((file) => (
            <FileDiff key={file.path} file={file} side="after" compact />
          ))}
        </Fold>
      )}
      {deprecations.map((text) => (
        <Output key={text} text={text} />
      ))}
      {isOffered && (
        <>
          <p class="quiet">{offer} It then looks for a fix again.</p>
          <div class="buttons">
            <Button onClick={() => send({ kind: 'bisect', reviewId })}>Find what changed</Button>
          </div>
        </>
      )}
    </Section>
  );
}
