import { findSandbox, whyNoSandbox } from '../../run/containment/containment';
import { ok, warning, type Finding } from './finding';

/** Which of the two layers keep reruns from touching anything real. */
export async function examineSandbox(signal: AbortSignal): Promise<Finding> {
  const sandbox = await findSandbox(signal);
  if (sandbox) return ok('sandbox', `Reruns are contained by ${sandbox.name}, and by guards inside Python and Node.`);
  return warning(
    'sandbox',
    `Reruns are contained by guards inside Python and Node only. There is no system sandbox: ${whyNoSandbox()}`,
    'Other programs, such as go or make, are rerun only once you allow them.',
  );
}
