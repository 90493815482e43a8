import { uncommittedPatch } from '../patch/uncommitted';
import { list } from '../verify/checks/wording';
import type { RunSetup } from '../verify/goal';
import type { Result } from './events';
import type { Ports } from './ports';
import { verifyGivenPatch } from './verify-patch';

/** Judges the working tree's changes since a commit, which is HEAD unless `against` names another. */
export async function verifyChanges(
  { against, ...setup }: RunSetup & { readonly against?: string },
  ports: Ports,
  signal: AbortSignal,
): Promise<Result> {
  const { base, patch, leftOut } = await uncommittedPatch(setup.project, against);
  const message = `Only text files are compared. Both runs used the current version of ${list(leftOut)}.`;
  if (leftOut.length > 0) ports.emit?.({ kind: 'progress', message });
  return verifyGivenPatch({ ...setup, project: base, patch, isInPlace: true }, ports, signal);
}
