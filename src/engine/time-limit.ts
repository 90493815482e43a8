import { hangType, isHang } from '../debugger/hangs/hang-report';
import { makeFailure, type Failure } from '../failures';
import type { RunSetup } from '../verify/goal';
import { withVerifier } from '../verify/verifier';
import type { Ports } from './ports';

/** Samples, on a copy, a command that met its time limit. Gives its hang, or says why it has none. */
export async function explainTimeout(
  setup: RunSetup,
  ports: Ports,
  signal: AbortSignal,
): Promise<{ hang?: Failure; detail: string }> {
  ports.emit?.({ kind: 'progress', message: 'The command reached its time limit. Looking for where it is stuck' });
  const unplaced = makeFailure({ language: 'unknown', type: hangType, message: 'The command did not end.' });
  const goal = { ...setup, failure: unplaced };
  const { check, reproduction } = await withVerifier(ports, (verifier) => verifier.reproduce(goal, signal));
  return { hang: reproduction?.run.failures.findLast(isHang), detail: check.detail };
}
