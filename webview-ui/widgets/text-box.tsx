import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { PanelState } from '../../src/protocol/views';
import { send } from '../host';
import { Icon, IconButton } from './controls';

interface TextBoxProps {
  readonly label: string;
  readonly value: string;
  readonly rows: number;
  readonly code?: boolean;
  readonly placeholder?: string;
  /** `ifHere` is for a box that appears unasked: it must not take the keys from the editor. */
  readonly focus?: 'always' | 'ifHere';
  readonly takesImages?: boolean;
  readonly onInput: (value: string) => void;
  readonly onSubmit: () => void;
  readonly onEscape?: () => void;
}

/** Ctrl+Enter or Cmd+Enter submits it. */
export function TextBox(props: TextBoxProps): JSX.Element {
  const { label, value, rows, code, placeholder, focus, takesImages, onInput, onSubmit, onEscape } = props;
  const area = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (focus === 'always' || (focus === 'ifHere' && document.hasFocus())) area.current?.focus();
  }, []);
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
        maxLength={code ? undefined : 20_000}
        spellcheck={!code}
        placeholder={placeholder}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onPaste={takesImages ? attachPastedImages : undefined}
      />
    </label>
  );
}

function attachPastedImages({ clipboardData }: ClipboardEvent): void {
  for (const file of Array.from(clipboardData?.files ?? [])) {
    if (!file.type.startsWith('image/')) continue;
    const reader = new FileReader();
    reader.onload = () => send({ kind: 'pastedImage', base64: (reader.result as string).replace(/^[^,]*,/, '') });
    reader.readAsDataURL(file);
  }
}

export function AttachButton(): JSX.Element {
  return <IconButton icon="attach" label="Attach a file, log or screenshot" onClick={() => send({ kind: 'attach' })} />;
}

export function AttachmentList({ attachments }: Pick<PanelState, 'attachments'>): JSX.Element | null {
  if (attachments.length === 0) return null;
  return (
    <ul class="plain buttons" aria-label="Attachments">
      {attachments.map(({ kind, name }, attachment) => (
        <li key={attachment} class="chip">
          <Icon name={kind === 'image' ? 'file-media' : 'file'} />
          {name}
          <IconButton icon="close" label={`Remove ${name}`} onClick={() => send({ kind: 'detach', attachment })} />
        </li>
      ))}
    </ul>
  );
}
