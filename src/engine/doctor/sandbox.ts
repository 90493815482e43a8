import { findSandbox, whyNoSandbox } from '../../run/containment/containment';
import { ok, warning, type DoctorFinding } from './finding';

/** Which of the two layers keep reruns from touching anything real. */
export async function examineSandbox(signal: AbortSignal): Promise<DoctorFinding> {
  const sandbox = await findSandbox(signal);
  if (sandbox)
    return ok('sandbox', `Fixes are tried in a sandbox (${sandbox.name}), with extra guards inside Python and Node.`);
  return warning(
    'sandbox',
    `Only guards inside Python and Node keep a run on the copy from your real servers and files. There is no system sandbox: ${whyNoSandbox()}`,
    'Other programs, such as go or make, run only with your permission.',
  );
}
