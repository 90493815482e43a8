import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { WaitingView } from '../../src/protocol/views';

const limitShownAfterMs = 10_000;

function describeSpan(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const parts = [seconds >= 60 && `${Math.floor(seconds / 60)} min`, seconds % 60 > 0 && `${seconds % 60} s`];
  return parts.filter(Boolean).join(' ');
}

/** It keeps its own time, since a remote host's clock is not this page's. */
export function Waiting({ waiting, hasReplied }: { waiting: WaitingView; hasReplied: boolean }): JSX.Element | null {
  const [waitedMs, setWaitedMs] = useState(0);
  useEffect(() => {
    const since = Date.now();
    const timer = setInterval(() => setWaitedMs(Date.now() - since), 1000);
    return () => clearInterval(timer);
  }, []);
  if (waitedMs === 0) return null;
  return (
    <p class="quiet" role="timer">
      Waiting for {hasReplied && 'the rest of the reply from '}
      {waiting.model} ({describeSpan(waitedMs)}).
      {waitedMs >= limitShownAfterMs &&
        ` Tracefix gives up when it has been silent for ${describeSpan(waiting.patienceMs)}.`}
    </p>
  );
}
