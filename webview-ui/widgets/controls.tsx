import type { ComponentChildren, JSX } from 'preact';
import { useRemembered } from '../memory';

export function Icon({ name, label }: { name: string; label?: string }): JSX.Element {
  if (label) return <span class={`codicon codicon-${name}`} role="img" aria-label={label} title={label} />;
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface ButtonProps {
  readonly look?: 'primary' | 'secondary' | 'link';
  readonly disabled?: boolean;
  readonly title?: string;
  readonly onClick: () => void;
  readonly children: ComponentChildren;
}

export function Button({ look = 'secondary', disabled, title, onClick, children }: ButtonProps): JSX.Element {
  return (
    <button type="button" class={look} disabled={disabled} title={title} onClick={onClick}>
      {children}
    </button>
  );
}

export function IconButton(props: { icon: string; label: string; onClick: () => void }): JSX.Element {
  return (
    <button type="button" class="icon" aria-label={props.label} title={props.label} onClick={props.onClick}>
      <Icon name={props.icon} />
    </button>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

interface FoldProps {
  /** What the user's choice is remembered under. */
  readonly name: string;
  readonly title: ComponentChildren;
  /** Holds until the user opens or closes it. */
  readonly open?: boolean;
  readonly children: ComponentChildren;
}

/** Its content is rendered only while it is open. */
export function Fold({ name, title, open: byDefault = false, children }: FoldProps): JSX.Element {
  const [open, setOpen] = useRemembered(`fold/${name}`, byDefault);
  return (
    <div class="fold">
      <button type="button" class="twistie" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        <span class="grow">{title}</span>
      </button>
      {open && <div class="stack folded">{children}</div>}
    </div>
  );
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}
