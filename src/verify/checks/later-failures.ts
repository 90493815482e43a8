// The failures that a patch deals with besides the first, so that no part of it can mask one unseen.
import type { Failure, Frame } from '../../failures/failure';
import type { Patch } from '../../patch/patch';
import { userCalls } from '../masking/sites';
import { keptForGoal, type RanCandidate } from './candidate';
import { newFailures } from './comparison';
import { isDiagnostic, isLater, isRepeatOf } from './failure-order';
import { namesFile, PatchLines, undefinedName, wordsIn } from './patch-lines';
import { patchOf, splitPatch, type PatchPiece } from './patch-pieces';

/** Runs of part of a patch. The first is always made, and the others while the time lasts. */
const effort = { runs: 6, ms: 30_000 };
const mostFailures = 50;

/** Gives frames the text of their lines, by which they can be found in the original however the lines have moved. */
function withSources(failure: Failure, root: string, patch: Patch, side: 'before' | 'after'): Failure {
  const quote = (frame: Frame): Frame => {
    const change = patch.changes.find(({ path }) => namesFile(root, frame.file, path));
    return { ...frame, source: frame.source ?? change?.[side]?.split('\n')[frame.line - 1] };
  };
  const { frames, location } = failure;
  return {
    ...failure,
    frames: (frames.length === 0 && location ? [{ ...location, library: false }] : frames).map(quote),
  };
}

/** The piece likeliest to fix a failure: on one of its lines, else one that brings the name it misses, else the nearest. */
function likeliestFix(pieces: readonly PatchPiece[], failure: Failure, lines: PatchLines): PatchPiece | undefined {
  const frames = userCalls(failure).map(({ frame }) => frame);
  const missing = undefinedName(failure);
  const distanceOf = ({ change, from, to, lines: written }: PatchPiece): number => {
    const distances = frames.toReversed().map((frame, depth) => {
      if (!namesFile(lines.root, frame.file, change.path)) return Infinity;
      const below = (line: number): number => lines.distance({ file: frame.file, line }, frame) ?? 0;
      const gap = Math.max(-below(from + 1), below(to), 0);
      return gap === 0 ? depth / 100 : gap + depth;
    });
    return Math.min(...distances, missing && wordsIn(written.join('')).has(missing) ? 0.9 : 1e9);
  };
  return pieces.map((piece) => ({ piece, distance: distanceOf(piece) })).sort((a, b) => a.distance - b.distance)[0]
    ?.piece;
}

/** Whether a failure was in the program all along, rather than made by a part of the patch that needs the other parts. */
function layBehind(first: Failure, next: Failure, lines: PatchLines): boolean {
  if (isLater(first, next, lines)) return true;
  // The next round of a loop can fail on the same line, or above it.
  const mayBeMismatch = /(Name|Reference|Type|Attribute|Import|NotFound|Syntax|Indentation)Error$/.test(
    next.type ?? '',
  );
  return !mayBeMismatch && next.location !== null && !lines.isWritten(next.location);
}

/** The failures that stopped the command once an earlier patch had fixed the first. */
const reportedOf = keptForGoal((): { readonly failure: Failure; readonly fix: readonly PatchPiece[] }[] => []);

/**
 * The unpatched run's other failures that are gone, and those that lay behind a fix which this patch repeats. It notes
 * the one that lies behind this patch, for the next.
 */
export function knownLaterFailures(candidate: RanCandidate, first: Failure | null): Failure[] {
  const { project, patch, reproduction, after, lines, passes } = candidate;
  const isGone = (old: Failure): boolean => !after.failures.some((failure) => isRepeatOf(old, failure, lines));
  const isRepeated = ({ change, lines: written }: PatchPiece): boolean =>
    patch.changes.some(
      ({ path, after: text }) => path === change.path && written.every((line) => text?.includes(line.trim())),
    );
  const gone = reproduction.run.failures.filter((failure) => failure !== first && isGone(failure));
  const reported = reportedOf(candidate);
  const known = [
    ...gone.slice(0, mostFailures).map((failure) => withSources(failure, project.root, patch, 'before')),
    ...reported.filter(({ fix }) => fix.every(isRepeated)).map(({ failure }) => failure),
  ];
  if (passes.laterFailure)
    reported.push({ failure: withSources(passes.laterFailure, project.root, patch, 'after'), fix: splitPatch(patch) });
  return known;
}

/** Applies a patch piece by piece, as if one crash after another were fixed, and returns the crashes met on the way. */
export async function uncoverLaterFailures(candidate: RanCandidate, first: Failure): Promise<Failure[]> {
  const { runner, project, patch, reproduction, signal } = candidate;
  const found: Failure[] = [];
  const applied: PatchPiece[] = [];
  // A compiler has already listed its errors.
  let rest = isDiagnostic(first) ? [] : splitPatch(patch);
  let current = first;
  let lines = new PatchLines(project.root, patchOf(applied));
  for (let spentMs = 0; rest.length > 1 && applied.length < effort.runs && spentMs < effort.ms;) {
    const piece = likeliestFix(rest, current, lines);
    if (!piece) break;
    applied.push(piece);
    rest = rest.filter((other) => other !== piece);
    const part = patchOf(applied);
    const run = await runner.run({ ...reproduction.spec, patch: part }, signal);
    spentMs += run.durationMs;
    const last = run.failures.at(-1);
    if (!last) break;
    current = last;
    lines = new PatchLines(project.root, part);
    if (newFailures(reproduction.run, run, lines).includes(last) && layBehind(first, last, lines)) {
      found.push(withSources(last, project.root, part, 'after'));
    }
  }
  return found;
}
