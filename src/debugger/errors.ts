import { TracefixError } from '../system/errors';

export function notPaused(): TracefixError {
  return new TracefixError(
    'not-paused',
    'The process must be paused for this, and it is running.',
    'Pause it, or set a breakpoint and continue to it.',
  );
}

export function programEnded(detail = 'The program has ended.'): TracefixError {
  return new TracefixError('program-ended', detail, 'Start a new session.');
}

export function evaluationFailed(cause: string): TracefixError {
  return new TracefixError(
    'evaluation-failed',
    `The expression failed: ${cause.trim().slice(0, 1000).replace(/\.$/, '')}.`,
    'Check its names against the variables of the selected frame.',
  );
}

export function evaluationTimedOut(timeoutMs: number, consequence = ''): TracefixError {
  return new TracefixError(
    'evaluation-timed-out',
    `The evaluation timed out after ${timeoutMs / 1000} s.${consequence}`,
    'Try something that does less work.',
  );
}

export function unknownId(kind: 'breakpoint' | 'watch', id: string, known: Iterable<string>): TracefixError {
  const ids = [...known].join(', ');
  const nextStep = ids ? `Use one of: ${ids}.` : 'The session has none.';
  return new TracefixError(`unknown-${kind}`, `The ${kind} "${id}" was not found.`, nextStep);
}
