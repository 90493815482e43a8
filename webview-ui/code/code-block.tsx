import type { ComponentChildren, JSX } from 'preact';
import { Linked } from '../widgets/links';
import { highlight, type Span } from './highlight';

export function coloured(spans: readonly Span[]): ComponentChildren[] {
  return spans.map(({ text, scope, marked }) =>
    marked ? <mark class={scope}>{text}</mark> : scope ? <span class={scope}>{text}</span> : text,
  );
}

export function CodeBlock({ text, language }: { text: string; language: string }): JSX.Element {
  const lines = highlight(text.split('\n'), language);
  return <pre tabIndex={0}>{lines.map((spans, index) => [index > 0 && '\n', coloured(spans)])}</pre>;
}

/** A program's output. With `fromEnd` it opens scrolled to the end, where the error is. */
export function Output({ text, fromEnd }: { text: string; fromEnd?: boolean }): JSX.Element {
  return (
    <pre class={fromEnd ? 'from-end' : ''} tabIndex={0}>
      <span>
        <Linked text={text} />
      </span>
    </pre>
  );
}
