import { hasMessageOf, recordingOf } from '../../debugger/recordings/match';
import { cleanText } from '../../failures';
import type { Failure } from '../../failures/failure';
import { exceptionInReport } from '../../failures/logged';
import type { Recording } from '../../failures/recording';
import type { CopyRun, RunEnding } from '../copy-run';
import type { CopyRunner } from '../copy-runner';
import type { PathMap } from '../path-map';
import { assembleRecording, type Placed } from './assemble';
import { readSnapshots, wasDisturbed, type SnapshotException } from './snapshots';
import { SourcePlaces } from './source-places';

const mostRecordings = 50;
/** Of this many failed tests, an exception that the report quotes is recorded too. */
const mostLogged = 3;

interface SeenException extends Placed {
  readonly testHint?: string;
  readonly causes: readonly Placed[];
  /** A later exception like it went unseen, and may have been the one that failed. */
  readonly mayBeOutdated: boolean;
}

async function place(exception: SnapshotException, places: SourcePlaces, paths: PathMap): Promise<Placed> {
  const frames = [];
  for (const frame of exception.frames) {
    const found = await places.placeOf(frame);
    if (found) frames.push({ ...found, function: frame.function, variables: [], written: frame.variables });
  }
  return { type: exception.type, message: paths.toOriginal(cleanText(exception.message)), frames };
}

/** Whether the values may be shown as this failure's. Wrong values are worse than none. */
function isTrusted(candidate: SeenException, failure: Failure, wasSurvived: boolean): boolean {
  // Only the first few errors that are logged from one place are recorded.
  if (wasSurvived) return failure.message.startsWith(candidate.message.split('\n', 1)[0] ?? '');
  const isOfTest = candidate.testHint !== undefined && Boolean(failure.test?.endsWith(candidate.testHint));
  return !candidate.mayBeOutdated || (isOfTest && hasMessageOf(failure, candidate));
}

/** Printed causes that were not linked to the exception, such as one raised in a pool's worker. */
function unlinkedCauses(failure: Failure, found: SeenException, all: readonly SeenException[]): Placed[] {
  if (found.causes.some(({ frames }) => frames.length > 0)) return [];
  const others = all.filter((each) => !each.mayBeOutdated);
  return failure.causes.flatMap((cause) => {
    // A pool raises the worker's error again, and quotes the first traceback as text.
    if (cause.type?.endsWith('RemoteTraceback')) return recordingOf({ ...failure, location: null }, others) ?? [];
    const location = cause.frames.findLast(({ library }) => !library);
    return (location && recordingOf({ ...cause, location }, others)) ?? [];
  });
}

/** The recording of each printed failure. The probes saw other exceptions too, which the program dealt with. */
export async function readRecordings(
  { reports, copy, paths }: CopyRunner,
  { exitCode, failures: printed }: RunEnding,
): Promise<Pick<CopyRun, 'recordings' | 'unrecorded' | 'wasDisturbed'>> {
  const [recordings, unrecorded]: [Recording[], Failure[]] = [[], []];
  const found = { recordings, unrecorded, wasDisturbed: await wasDisturbed(reports) };
  if (printed.length === 0) return found;
  const failures = [...printed.slice(0, mostLogged).flatMap((each) => exceptionInReport(each) ?? []), ...printed];
  const { snapshots, skipped } = await readSnapshots(reports);
  const places = new SourcePlaces(copy.root, reports);
  let candidates: SeenException[] = [];
  for (const snapshot of snapshots) {
    const chain = await Promise.all([snapshot, ...snapshot.causes].map((each) => place(each, places, paths)));
    const mayBeOutdated = !snapshot.uncaught && snapshot.groups.some((group) => skipped.includes(group));
    const shared = { testHint: snapshot.test ?? undefined, mayBeOutdated };
    // The failure that is printed may be a member of a group, or the cause of a runner's own error.
    candidates.push(...chain.map((link, at) => ({ ...link, ...shared, causes: chain.slice(at + 1) })).reverse());
  }

  // From the last, and each is used once, which pairs up tests that fail alike in the order that they ran.
  for (const [index, failure] of [...failures.entries()].reverse()) {
    const isLast = index === failures.length - 1;
    const wasSurvived = failure.test === undefined && (exitCode === 0 || !isLast);
    const isWanted = isLast || index < mostRecordings - 1;
    if (!isWanted && failure.test === undefined) continue;
    const trusted = candidates.filter((each) => isTrusted(each, failure, wasSurvived));
    const seen = recordingOf(failure, trusted);
    candidates = candidates.filter((each) => each !== seen);
    if (!isWanted) continue;
    if (seen) {
      const causes = [...seen.causes, ...unlinkedCauses(failure, seen, candidates)];
      recordings.unshift(await assembleRecording(failure, seen, causes, places, paths));
    } else if (skipped.length > 0 && failure.language === 'javascript' && !wasSurvived) unrecorded.unshift(failure);
  }
  return found;
}
