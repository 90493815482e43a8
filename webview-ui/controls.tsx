import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Notice, NoticeAction } from '../src/protocol/messages';
import { send } from './host';

export function Icon({ name, label }: { name: string; label?: string }): JSX.Element {
  if (label) return <span class={`codicon codicon-${name}`} role="img" aria-label={label} title={label} />;
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface ButtonProps {
  readonly look?: 'primary' | 'secondary' | 'link';
  readonly disabled?: boolean;
  readonly onClick: () => void;
  readonly children: ComponentChildren;
}

export function Button({ look = 'secondary', disabled, onClick, children }: ButtonProps): JSX.Element {
  return (
    <button type="button" class={look} disabled={disabled} onClick={onClick}>
      {children}
    </button>
  );
}

export function IconButton({
  icon,
  label,
  onClick,
}: {
  icon: string;
  label: string;
  onClick: () => void;
}): JSX.Element {
  return (
    <button type="button" class="icon" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

interface TextBoxProps {
  readonly label: string;
  readonly value: string;
  readonly rows: number;
  readonly code?: boolean;
  readonly onInput: (value: string) => void;
  readonly onSubmit: () => void;
  readonly onEscape?: () => void;
}

/** Takes the focus when it appears. Ctrl+Enter or Cmd+Enter submits it. */
export function TextBox({ label, value, rows, code, onInput, onSubmit, onEscape }: TextBoxProps): JSX.Element {
  const area = useRef<HTMLTextAreaElement>(null);
  useEffect(() => area.current?.focus(), []);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) onSubmit();
    else if (event.key === 'Escape') onEscape?.();
  };
  return (
    <label>
      {label}
      <textarea
        ref={area}
        class={code ? 'code' : ''}
        rows={rows}
        spellcheck={!code}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
    </label>
  );
}

const actionTitles: Readonly<Record<NoticeAction, string>> = {
  paste: 'Paste a failure',
  runWithTracefix: 'Run with Tracefix',
  connectModel: 'Connect a model',
  openSettings: 'Open settings',
  unmute: 'Unmute',
};

export function ActionButtons({ actions }: { actions: readonly NoticeAction[] }): JSX.Element | null {
  if (actions.length === 0) return null;
  return (
    <div class="buttons">
      {actions.map((action) => (
        <Button key={action} onClick={() => send({ kind: 'action', action })}>
          {actionTitles[action]}
        </Button>
      ))}
    </div>
  );
}

export function NoticeBox({ notice, onDismiss }: { notice: Notice; onDismiss?: () => void }): JSX.Element {
  return (
    <div class="box notice" role="alert">
      <div class="row">
        <Icon name="info" />
        <p class="grow">{notice.message}</p>
        {onDismiss && <IconButton icon="close" label="Dismiss this notice" onClick={onDismiss} />}
      </div>
      <ActionButtons actions={notice.actions} />
    </div>
  );
}
