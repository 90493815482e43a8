import type { JSX } from 'preact';
import type { Notice, NoticeAction } from '../../src/protocol/views';
import { useInSight } from '../focus';
import { send } from '../host';
import { Button, Icon, IconButton } from './controls';
import { Linked } from './links';

export const actionLooks: Readonly<Record<NoticeAction, { title: string; icon: string }>> = {
  paste: { title: 'Paste a failure', icon: 'clippy' },
  describe: { title: 'Describe a problem', icon: 'comment' },
  runWithTracefix: { title: 'Run with Tracefix', icon: 'play' },
  findHang: { title: 'Find a hang', icon: 'debug-pause' },
  profileCpu: { title: 'Profile CPU', icon: 'dashboard' },
  profileMemory: { title: 'Profile memory', icon: 'graph-line' },
  connectModel: { title: 'Connect a model', icon: 'plug' },
  openSettings: { title: 'Open settings', icon: 'gear' },
  unmute: { title: 'Unmute', icon: 'bell' },
};

const toneIcons = { info: 'info', error: 'error', cancelled: 'circle-slash' } as const;

interface NoticeProps {
  readonly notice: Notice;
  /** Its first action is the panel's primary one. */
  readonly leads?: boolean;
  readonly onDismiss?: () => void;
}

export function NoticeBox({ notice, leads, onDismiss }: NoticeProps): JSX.Element {
  const { message, actions, tone = 'info' } = notice;
  const box = useInSight<HTMLDivElement>((tone !== 'info' || onDismiss !== undefined) && message);
  return (
    <div ref={box} class={`callout ${tone}`} role="alert">
      <div class="row">
        <Icon name={toneIcons[tone]} />
        <p class="grow">
          <Linked text={message} />
        </p>
        {onDismiss && <IconButton icon="close" label="Dismiss this notice" onClick={onDismiss} />}
      </div>
      {actions.length > 0 && (
        <div class="buttons indented">
          {actions.map((action, index) => (
            <Button
              key={action}
              look={leads && index === 0 ? 'primary' : undefined}
              onClick={() => send({ kind: 'action', action })}
            >
              {actionLooks[action].title}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}
