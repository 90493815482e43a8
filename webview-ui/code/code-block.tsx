import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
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

export function Output({ text }: { text: string }): JSX.Element {
  return (
    <pre tabIndex={0}>
      <Linked text={text} />
    </pre>
  );
}

/** A program's output, opened at the line that states its error, or else at its end. */
export function RunOutput({ text, errorLine }: { text: string; errorLine?: number }): JSX.Element {
  const lines = text.split('\n');
  const at = errorLine ?? lines.length - 1;
  const rest = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    const box = rest.current?.closest('pre');
    if (box && rest.current)
      box.scrollTop += rest.current.getBoundingClientRect().top - box.getBoundingClientRect().top - 5;
  }, [text, at]);
  return (
    <pre class="run" tabIndex={0}>
      {at > 0 && <Linked text={`${lines.slice(0, at).join('\n')}\n`} />}
      <span ref={rest}>
        <Linked text={lines.slice(at).join('\n')} />
      </span>
    </pre>
  );
}
