import type { Failure, Frame } from '../../failures/failure';
import { distinctBy } from '../../system/lists';
import type { Codebase } from '../code/codebase';
import { sharedFolders } from '../../files/read';
import type { FramePlace } from '../paths/place';
import { resolveFrame, userFrames } from '../paths/resolve-frame';

/** A line of a project file. */
export interface Spot {
  readonly path: string;
  readonly line: number;
}

export interface PlacedFrames {
  readonly places: ReadonlyMap<Frame, FramePlace>;
  /** Distinct, the failing line first and then outwards, causes last. */
  readonly spots: readonly Spot[];
  readonly notes: readonly string[];
}

const mostFrames = 40;

/** Finds each user frame in the project. `chosen` settles which file the failure is in. */
export async function placeFrames(
  { project, signal }: Codebase,
  failure: Failure,
  cwd: string | undefined,
  chosen: Spot | undefined,
): Promise<PlacedFrames> {
  const places = new Map<Frame, FramePlace>();
  const byPosition = new Map<string, FramePlace | undefined>();
  const notes: string[] = [];
  // The root cause's own line comes before the outer callers, which a long stack has many of.
  const [own = [], ...causes] = [failure, ...failure.causes.toReversed()].map(userFrames);
  const raising = causes.flatMap((frames) => frames.slice(0, 1));
  for (const frame of [...own.slice(0, 2), ...raising, ...own, ...causes.flat()]) {
    const key = `${frame.file}:${frame.line}`;
    if (!byPosition.has(key) && byPosition.size < mostFrames) {
      signal.throwIfAborted();
      const { places: fits, outside } = await resolveFrame(frame, failure, { projects: [project], cwd });
      const place =
        fits.length === 1 ? fits[0] : (fits.find(({ path }) => path === chosen?.path) ?? nearest(fits, chosen));
      byPosition.set(key, place);
      if (place) notes.push(...place.notes);
      else if (outside !== undefined) notes.push(`${outside} is outside the project, so it is not shown.`);
      else if (fits.length > 1) notes.push(`${frame.file} could be any of ${fits.map(({ path }) => path).join(', ')}.`);
      else if (frame === own[0] && !chosen) notes.push(`${frame.file} was not found in the project.`);
    }
    const place = byPosition.get(key);
    if (place) places.set(frame, place);
  }
  const spots = [...(chosen ? [chosen] : []), ...places.values()].map(({ path, line }) => ({ path, line }));
  return { places, spots: distinctBy(spots, ({ path, line }) => `${path}:${line}`), notes };
}

/** Of twins in several services, the one in the service that the user chose. */
function nearest(fits: readonly FramePlace[], chosen: Spot | undefined): FramePlace | undefined {
  const nearness = ({ path }: FramePlace): number => sharedFolders(chosen?.path ?? '', path);
  const [first, second] = fits.toSorted((a, b) => nearness(b) - nearness(a));
  return first && second && nearness(first) > nearness(second) ? first : undefined;
}
