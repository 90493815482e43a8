import { hangType, isHang } from '../../debugger/hangs';
import { makeFailure, type Failure } from '../../failures';
import { Judge, type RunSetup } from '../judge';
import type { Ports } from './ports';

/** Samples, on a copy, a command that met its time limit. Gives its hang, or says why it has none. */
export async function explainTimeout(
  setup: RunSetup,
  ports: Ports,
  signal: AbortSignal,
): Promise<{ hang?: Failure; detail: string }> {
  ports.emit?.({ kind: 'progress', message: 'The command met its time limit. Looking for where it is stuck' });
  const unplaced = makeFailure({ language: 'unknown', type: hangType, message: 'The command did not end.' });
  const judge = new Judge(setup, unplaced, ports);
  try {
    const { check, report } = (await judge.reproduction(signal)) ?? {};
    return {
      hang: check?.status === 'passed' ? report?.failures.findLast(isHang) : undefined,
      detail: check?.detail ?? '',
    };
  } finally {
    await judge.dispose();
  }
}
