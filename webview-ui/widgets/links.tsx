import { createContext, type ComponentChildren, type JSX } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import type { PlaceView } from '../../src/protocol/findings';
import { findMentions } from '../../src/protocol/mentions';
import { send } from '../host';

export const Links = createContext<{ reviewKey: string; linkable: readonly string[] }>({ reviewKey: '', linkable: [] });

/** Opens a line of `path`. Undefined when that is no file of the project. */
export function useOpener(path: string): ((line: number) => void) | undefined {
  const { reviewKey, linkable } = useContext(Links);
  const file = linkable.indexOf(path);
  return file < 0 ? undefined : (line) => send({ kind: 'open', reviewId: reviewKey, file, line });
}

/** A link that wraps with the text around it, which a button cannot. */
export function Link({ onOpen, children }: { onOpen: () => void; children: ComponentChildren }): JSX.Element {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter') onOpen();
  };
  return (
    <span class="link" role="link" tabIndex={0} onClick={onOpen} onKeyDown={onKeyDown}>
      {children}
    </span>
  );
}

export function PlaceLink({ place, children }: { place: PlaceView; children?: ComponentChildren }): JSX.Element {
  const { path, line } = place;
  const open = useOpener(path);
  const label = children ?? (line ? `${path}:${line}` : path);
  return open ? <Link onOpen={() => open(line || 1)}>{label}</Link> : <span>{label}</span>;
}

/** Plain text in which every place of the project is a link. */
export function Linked({ text }: { text: string }): JSX.Element {
  const { linkable } = useContext(Links);
  return useMemo(() => {
    const parts: ComponentChildren[] = [];
    let done = 0;
    for (const { start, end, file, line } of findMentions(text)) {
      if (!linkable.includes(file)) continue;
      parts.push(text.slice(done, start), <PlaceLink place={{ path: file, line }}>{text.slice(start, end)}</PlaceLink>);
      done = end;
    }
    return <>{[...parts, text.slice(done)]}</>;
  }, [text, linkable]);
}

/** A sentence of Tracefix's own, in which backticks mark code. */
export function Sentence({ text }: { text: string }): JSX.Element {
  const parts = text.split(/`([^`\n]+)`/);
  return <>{parts.map((part, index) => (index % 2 === 1 ? <code>{part}</code> : <Linked text={part} />))}</>;
}
