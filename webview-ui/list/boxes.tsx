import type { JSX } from 'preact';
import type { PanelState } from '../../src/protocol/views';
import { send } from '../host';
import { useDraft } from '../memory';
import { Button } from '../widgets/controls';
import { AttachButton, AttachmentList, TextBox } from '../widgets/text-box';

const close = (): void => send({ kind: 'closeBox' });

export function PasteBox(): JSX.Element {
  const [text, setText] = useDraft('text');
  const submit = (): void => send({ kind: 'pasted', text });
  return (
    <section>
      <TextBox
        label="Paste a traceback or log"
        code
        focus="always"
        rows={12}
        value={text}
        onInput={setText}
        onSubmit={submit}
        onEscape={close}
      />
      <div class="buttons">
        <Button look="primary" disabled={text.trim() === ''} onClick={submit}>
          Debug with AI
        </Button>
        <Button onClick={close}>Cancel</Button>
      </div>
    </section>
  );
}

export function DescribeBox({ attachments }: Pick<PanelState, 'attachments'>): JSX.Element {
  const [text, setText] = useDraft('text');
  const [command, setCommand] = useDraft('command');
  const submit = (): void => {
    if (text.trim()) send({ kind: 'described', text, command });
  };
  return (
    <section>
      <TextBox
        label="What goes wrong?"
        placeholder="The total is wrong when the cart has a coupon."
        focus="always"
        takesImages
        rows={5}
        value={text}
        onInput={setText}
        onSubmit={submit}
        onEscape={close}
      />
      <TextBox
        label="A command that shows it (optional)"
        code
        rows={1}
        value={command}
        onInput={setCommand}
        onSubmit={submit}
        onEscape={close}
      />
      <AttachmentList attachments={attachments} />
      <div class="buttons">
        <Button look="primary" disabled={text.trim() === ''} onClick={submit}>
          Debug with AI
        </Button>
        <Button onClick={close}>Cancel</Button>
        <span class="grow" />
        <AttachButton />
      </div>
    </section>
  );
}
