import { hasMessageOf, recordingOf } from '../../../debugger/replay/match';
import { wordsOfLine } from '../../../debugger/replay/runtime-values';
import { cleanText } from '../../../failures';
import type { Failure } from '../../../failures/failure';
import type { RecordedException, RecordedFrame, Recording } from '../../../failures/recording';
import type { ShadowCopy } from '../../shadow/shadow-copy';
import type { PathMap } from '../path-map';
import { parseVariables, readSnapshots, type Snapshot, type SnapshotException } from './snapshots';
import { SourcePlaces } from './source-places';

const mostRecordings = 50;

/** An exception with its frames placed in the source, and its variables still as the probe wrote them. */
interface Placed extends RecordedException {
  readonly frames: readonly (RecordedFrame & { readonly written: unknown })[];
}
interface Candidate extends Placed {
  readonly test?: string;
  readonly causes: readonly Placed[];
  readonly snapshot: Snapshot;
}

async function place(exception: SnapshotException, places: SourcePlaces, paths: PathMap): Promise<Placed> {
  const frames = [];
  for (const frame of exception.frames) {
    const found = await places.placeOf(frame);
    if (found) frames.push({ ...found, function: frame.function, variables: [], written: frame.variables });
  }
  return { type: exception.type, message: paths.toOriginal(cleanText(exception.message)), frames };
}

async function complete(found: Candidate, failure: Failure, places: SourcePlaces, paths: PathMap): Promise<Recording> {
  const sources: Record<string, string> = {};
  for (const { path } of [found, ...found.causes].flatMap(({ frames }) => frames))
    sources[path] ??= (await places.textOf(path)) ?? '';
  const toOriginal = (_key: string, item: unknown): unknown =>
    typeof item === 'string' && /[\\/]/.test(item) ? paths.toOriginal(item) : item;
  const fill = ({ type, message, frames }: Placed): RecordedException => ({
    type,
    message,
    frames: frames.map(({ written, ...frame }) => {
      const words = wordsOfLine({ sources }, frame);
      const isTopLevel = /^<(?:module|anonymous)>$/.test(frame.function);
      const variables = parseVariables(JSON.parse(JSON.stringify(written ?? [], toOriginal))).filter(
        ({ name, kind, outer }) => kind !== 'definition' || !(outer || isTopLevel) || words.has(name),
      );
      return { ...frame, variables };
    }),
  });
  const causes = found.causes.filter(({ frames }) => frames.length > 0).map(fill);
  const test = failure.test ?? found.test;
  return {
    ...fill(found),
    // As printed, since a probe never runs the code that words an exception.
    type: failure.type ?? found.type,
    message: failure.message,
    ...(test !== undefined && { test }),
    ...(causes.length > 0 && { causes }),
    sources,
  };
}

/** The recording of each printed failure. The probes saw other exceptions too, which the program dealt with. */
export async function readRecordings(
  { reports, copy, paths }: { readonly reports: string; readonly copy: ShadowCopy; readonly paths: PathMap },
  { exitCode, failures }: { readonly exitCode: number | null; readonly failures: readonly Failure[] },
): Promise<{ recordings: Recording[]; unrecorded: Failure[] }> {
  if (failures.length === 0) return { recordings: [], unrecorded: [] };
  const { snapshots, skipped } = await readSnapshots(reports);
  const places = new SourcePlaces(copy.root, reports);
  const candidates: Candidate[] = [];
  for (const snapshot of snapshots) {
    const chain = await Promise.all([snapshot, ...snapshot.causes].map((each) => place(each, places, paths)));
    // The failure that is printed may be a member of a group, or the cause of a runner's own error.
    const links = chain.map((link, at) => ({
      ...link,
      test: snapshot.test ?? undefined,
      causes: chain.slice(at + 1),
      snapshot,
    }));
    candidates.push(...links.reverse());
  }
  /** A later exception of the same function went unseen, and may have been the one that failed. */
  const mayBeOutdated = ({ snapshot }: Candidate): boolean =>
    !snapshot.uncaught && skipped.some((thrower) => snapshot.thrower.startsWith(thrower));

  const [recordings, unrecorded]: [Recording[], Failure[]] = [[], []];
  for (const failure of [...failures.slice(0, -1).slice(0, mostRecordings - 1), ...failures.slice(-1)]) {
    const wasSurvived = failure.test === undefined && (exitCode === 0 || failure !== failures.at(-1));
    const isOfTest = (each: Candidate): boolean =>
      each.test !== undefined && Boolean(failure.test?.endsWith(each.test));
    const trusted = candidates.filter(
      (each) => !mayBeOutdated(each) || ((wasSurvived || isOfTest(each)) && hasMessageOf(failure, each)),
    );
    const found = recordingOf(failure, trusted);
    // Python records only the first few errors that are logged from one place. Their values are not this one's.
    const isAnother =
      found &&
      wasSurvived &&
      found.message !== '' &&
      !failure.message.startsWith(found.message.split('\n', 1)[0] ?? '');
    if (found && !isAnother) recordings.push(await complete(found, failure, places, paths));
    else if (skipped.length > 0 && failure.language === 'javascript' && !wasSurvived) unrecorded.push(failure);
  }
  return { recordings, unrecorded };
}
