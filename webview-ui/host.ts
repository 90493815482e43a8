import type { HostMessage, PanelState, ViewMessage } from '../src/protocol/messages';

declare function acquireVsCodeApi(): { postMessage(message: ViewMessage): void };

const host = acquireVsCodeApi();

export function send(message: ViewMessage): void {
  host.postMessage(message);
}

export function onState(listener: (state: PanelState) => void): void {
  window.addEventListener('message', ({ data, origin }: MessageEvent<Partial<HostMessage> | null>) => {
    if (origin === window.origin && data?.kind === 'state' && data.state) listener(data.state);
  });
  send({ kind: 'ready' });
}
