import type { JSX } from 'preact';
import type { ReviewView } from '../../src/protocol/views';
import { send } from '../host';
import { Icon, Section } from '../widgets/controls';
import { Link } from '../widgets/links';
import { Markdown } from '../widgets/markdown';

export function Cause({ review: { diagnosis } }: { review: ReviewView }): JSX.Element | null {
  if (!diagnosis) return null;
  return (
    <>
      <Section title="Root cause">
        <Markdown text={diagnosis.rootCause} />
      </Section>
      {diagnosis.userAction && (
        <Section title="What to do">
          <Markdown text={diagnosis.userAction} />
        </Section>
      )}
    </>
  );
}

export function Prevention({ review }: { review: ReviewView }): JSX.Element {
  const { prevention, searches = [] } = review.diagnosis ?? {};
  return (
    <>
      {prevention && (
        <Section title="Prevention">
          <Markdown text={prevention} />
        </Section>
      )}
      {searches.length > 0 && (
        <Section title="Search the web">
          {searches.map((query, index) => (
            <p key={query} class="row">
              <Icon name="link-external" />
              <Link onOpen={() => send({ kind: 'search', reviewId: review.id, index })}>{query}</Link>
            </p>
          ))}
        </Section>
      )}
    </>
  );
}
