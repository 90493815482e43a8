import type { HostMessage, ViewMessage } from '../src/protocol/messages';
import type { PanelState } from '../src/protocol/views';

declare function acquireVsCodeApi(): {
  postMessage(message: ViewMessage): void;
  getState(): unknown;
  setState(state: unknown): void;
};

export const host = acquireVsCodeApi();

export function send(message: ViewMessage): void {
  host.postMessage(message);
}

/** Parts that did not change keep their identity from one state to the next, so that they need no new render. */
export function onState(listener: (state: PanelState) => void): void {
  let last: PanelState | undefined;
  window.addEventListener('message', ({ data, origin }: MessageEvent<Partial<HostMessage> | null>) => {
    if (origin !== window.origin || data?.kind !== 'state' || !data.state) return;
    last = reuseUnchanged(last, data.state);
    listener(last);
  });
  send({ kind: 'ready' });
}

function reuseUnchanged<Value>(old: unknown, fresh: Value): Value {
  if (typeof old !== 'object' || typeof fresh !== 'object' || !old || !fresh) return fresh;
  const [before, after] = [old, fresh] as [Record<string, unknown>, Record<string, unknown>];
  const keys = Object.keys(after);
  let same = Array.isArray(old) === Array.isArray(fresh) && keys.length === Object.keys(before).length;
  for (const key of keys) {
    after[key] = reuseUnchanged(before[key], after[key]);
    same &&= key in before && after[key] === before[key];
  }
  return same ? (old as Value) : fresh;
}
