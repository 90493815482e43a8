import { sameFailure, sameMessage } from '../../failures';
import type { Failure, Frame } from '../../failures/failure';
import { lackedName, wordsIn, type PatchLines } from './patch-lines';

const userFrames = (failure: Failure): Frame[] => failure.frames.filter((frame) => !frame.library);
const isSyntaxError = (failure: Failure): boolean =>
  /^(Syntax|Indentation|Tab)Error$/.test(failure.type ?? '') && !/JSON/.test(failure.message);
const isMissingName = (failure: Failure): boolean =>
  /^(Name|Reference|Attribute|Import|ModuleNotFound)Error$/.test(failure.type ?? '');
const isFailedCheck = (failure: Failure): boolean =>
  /Assertion/.test(failure.type ?? '') || /^(assert |expect\()/.test(failure.message);

/** The export or file that Node missed as it linked ES modules, which is before any of them runs. */
const unlinkedName = ({ message }: Failure): string | undefined =>
  /export named '([^']+)'|^Named export '([^']+)'|^(?:Cannot find (?:module|package)|Directory import) '(?:[^']*[\\/])?([^'\\/.]+)[^'\\/]*'.* imported from /
    .exec(message.slice(0, 2000))
    ?.slice(1)
    .find(Boolean);

/** Whether a line that the patch left alone now fails over a name further along it than the one that was fixed. */
function isFurtherAlong(before: Failure, after: Failure, lines: PatchLines): boolean {
  if (!before.location || !after.location || lines.isWritten(after.location)) return false;
  const words = [...wordsIn(userFrames(after).at(-1)?.source)];
  const [first = -1, second = -1] = [before, after].map((failure) => words.indexOf(lackedName(failure) ?? ''));
  return lines.distance(before.location, after.location) === 0 && first >= 0 && second > first;
}

const isSecondTypo = (before: Failure, after: Failure, lines: PatchLines): boolean =>
  (lines.keepsTypo(after) && lackedName(before) !== lackedName(after)) || isFurtherAlong(before, after, lines);

/** Whether the patched run printed this very failure again, and not another of its kind further on. */
export function isRepeatOf(before: Failure, after: Failure, lines: PatchLines): boolean {
  if (!sameFailure(before, after)) return false;
  const isSameText = sameMessage(before, after);
  if (!before.location || !after.location) return isSameText;
  if (isSecondTypo(before, after, lines)) return false;
  const distance = lines.distance(before.location, after.location);
  if (distance === 0) return isSameText || !isMissingName(before);
  // Lines of build output move in ways that the patch does not show.
  return isSameText && (!lines.isPatched(after.location) || lines.isWritten(after.location));
}

/** The first of a patched run's failures that repeats one of `old`. */
export function findRepeat(old: readonly Failure[], now: readonly Failure[], lines: PatchLines): Failure | undefined {
  return now.find((failure) => old.some((each) => isRepeatOf(each, failure, lines)));
}

/** Whether the program got past the old failure before it met the new one, which the patch did not write. */
export function isLater(before: Failure, after: Failure, lines: PatchLines): boolean {
  if (lines.isToBlame(after)) return false;
  // A file is parsed whole before any of it runs.
  if (isSyntaxError(before) && !isSyntaxError(after)) return true;
  // Modules are linked in no order that their lines show.
  const unlinked = unlinkedName(before) && unlinkedName(after);
  if (unlinked && !lines.involves(unlinked) && !lines.involves('export *')) return true;
  const isInPatchedFile = after.location !== null && lines.isPatched(after.location);
  if (isSyntaxError(after) && !isSyntaxError(before) && isInPatchedFile) return false;
  return isLaterOnStack(before, after, lines);
}

function isLaterOnStack(before: Failure, after: Failure, lines: PatchLines): boolean {
  const [oldStack, newStack] = [userFrames(before), userFrames(after)];
  for (const [depth, newFrame] of newStack.entries()) {
    const oldFrame = oldStack[depth];
    // The line that failed now makes its call, and the failure lies within.
    if (!oldFrame) return true;
    const distance = lines.distance(oldFrame, newFrame);
    if (distance === undefined || (oldFrame.function !== newFrame.function && distance !== 0))
      return !isFailedCheck(after);
    if (distance !== 0 && !lines.isWritten(newFrame)) return distance > 0;
  }
  // On the same line of the same call. An assertion there says that the patch gave a wrong answer.
  if (isFailedCheck(after) || newStack.length === 0) return false;
  return (
    isSecondTypo(before, after, lines) ||
    newStack.length < oldStack.length ||
    isMissingName(before) ||
    isSyntaxError(before)
  );
}

/** A compiler's error: one place, and no function that was running. */
export function isDiagnostic({ frames, location, test, text }: Failure): boolean {
  if (!location || test || frames.length > 1) return false;
  return /\berror( TS\d+| CS\d+|\[E\d+\])?: |\.go:\d+:\d+: /.test(text);
}
