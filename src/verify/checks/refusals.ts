// A run that was refused something may have failed for that alone. It then proves nothing, for or against a patch.
import type { Failure } from '../../failures/failure';
import { whyNoSandbox } from '../../run/containment/containment';
import { hasFailed, type CopyRun } from '../../run/copy-run';
import { describeAccess, type Access } from '../../system/access';
import { advice } from '../../system/advice';
import { pathWithin } from '../../system/project';
import type { Check, CheckName } from '../verdict';
import type { Comparison } from './candidate';
import { findRepeat } from './failure-order';
import type { Symptoms } from './symptoms';
import { list } from './wording';

const refusalWords =
  /refused|(failed to|could not|couldn't|can't|cannot|unable to) connect|connect(ion)?(error| failed)|fetch failed|Tracefix|read-only file system|not permitted|too large for defined/i;

/** Such a program would write in one place and read in another, whether or not it fails. */
function projectWrites(run: CopyRun, root: string): Access[] {
  return run.blocked.filter(({ kind, target }) => kind === 'file' && pathWithin(root, target) !== undefined);
}

function isRefusal({ type, message, causes }: Failure): boolean {
  return refusalWords.test([type, message, ...causes.flatMap((cause) => [cause.type, cause.message])].join(' '));
}

/** What a run needs before it can be said to pass. A test that was skipped may have missed its server. */
export function neededToPass(run: CopyRun, root: string): readonly Access[] {
  const isClean =
    !run.timedOut && !hasFailed(run) && [...run.tests.values()].every(({ status }) => status === 'passed');
  return isClean ? projectWrites(run, root) : run.blocked;
}

/** What an unpatched run needs before its failure can be called the program's own. */
export function neededToReproduce(run: CopyRun, symptoms: Symptoms | undefined, root: string): readonly Access[] {
  if (!symptoms) return neededToPass(run, root);
  const { failures } = symptoms;
  const isOwn = failures.length > 0 ? !failures.some(isRefusal) : !refusalWords.test(run.output);
  return isOwn ? projectWrites(run, root) : run.blocked;
}

/** The second check, if a refusal keeps it from being made. */
export function refusedPasses(comparison: Comparison): Check | undefined {
  const { after, reproduction, lines, project } = comparison;
  const { symptoms, hang } = reproduction;
  // The failure that the user's own run showed is no refusal's doing, so a patch that leaves it can be refuted.
  const remains = !hang && symptoms.named && findRepeat(symptoms.failures, after.failures, lines);
  const needs = (remains ? projectWrites : neededToPass)(after, project.root);
  const subject = 'With the fix, the command';
  return (
    refusedCheck('passes', subject, needs, project.root) ??
    refusedMove('passes', subject, after, reproduction.run.output)
  );
}

/**
 * The sandbox's layers are separate file systems. Only in Python and Node do the guards make up for that. `known` is
 * what the program is known to print of itself.
 */
export function refusedMove(name: CheckName, subject: string, run: CopyRun, known: string): Check | undefined {
  const crossesDevices = /invalid cross-device link|\bEXDEV\b/i;
  const isNew = hasFailed(run) && crossesDevices.test(run.output) && !crossesDevices.test(known);
  if (!isNew || process.platform !== 'linux' || whyNoSandbox() !== undefined) return undefined;
  const detail = `${subject} could not finish. It moves or links a file between folders that the sandbox keeps apart.${advice('allowAll')}`;
  return { name, status: 'doubt', detail, needs: [] };
}

/** `subject` is what could not be run, such as "The command". Undefined when it needs nothing. */
export function refusedCheck(
  name: CheckName,
  subject: string,
  needs: readonly Access[],
  root: string,
): Check | undefined {
  if (needs.length === 0) return undefined;
  const actions = needs.map((access) => {
    const own = access.kind === 'file' ? pathWithin(root, access.target) : undefined;
    return own === undefined ? describeAccess(access) : `writes to ${own} in your own folder`;
  });
  const all = actions.length === 2 ? actions.join(' and ') : list(actions);
  const detail = `${subject} could not finish. It ${all}, which needs your permission.`;
  return { name, status: 'doubt', detail, needs };
}
