/** `unknown`: that version could not be run, or it fails in another way. */
export type VersionStatus = 'passes' | 'fails' | 'unknown';

/** Places in a list of versions, newest first. Those between the two are unknown. */
export interface Boundary {
  readonly fails: number;
  readonly passes: number;
}

/**
 * Finds where a failure began among `count` versions, newest first, of which the first is known to fail. Most faults are
 * recent, so it goes back in steps that double, and then halves the gap.
 */
export async function findBoundary(
  count: number,
  statusAt: (place: number) => Promise<VersionStatus>,
): Promise<Boundary | undefined> {
  let fails = 0;
  let passes: number | undefined;
  const unknown: number[] = [];
  const look = async (place: number): Promise<void> => {
    const status = await statusAt(place);
    if (status === 'fails') fails = place;
    else if (status === 'passes') passes = place;
    else unknown.push(place);
  };
  const between = (): number[] => unknown.filter((place) => place > fails && place < (passes ?? count));

  // After three versions in a row that cannot run, older ones seldom can.
  for (let step = 1, place = 0; passes === undefined && place < count - 1 && between().length < 3; step *= 2) {
    place = Math.min(step, count - 1);
    await look(place);
  }
  for (;;) {
    // Unknown versions come in stretches, so only the two ends of one are sought.
    const gaps: [number, number][] = [[fails, Math.min(...between(), passes ?? count)]];
    if (passes !== undefined) gaps.push([Math.max(fails, ...between()), passes]);
    const gap = gaps.find(([from, to]) => to - from > 1);
    if (!gap) return passes === undefined ? undefined : { fails, passes };
    await look(Math.floor((gap[0] + gap[1]) / 2));
  }
}

/** A small part of `items` that is still enough, given that all of them are. It stops early when `isOver` says so. */
export async function narrow<Item>(
  items: readonly Item[],
  isEnough: (part: readonly Item[]) => Promise<boolean>,
  isOver: () => boolean,
): Promise<readonly Item[]> {
  let kept = items;
  for (let size = kept.length; size > 1 && kept.length > 1;) {
    size = Math.ceil(Math.min(size, kept.length) / 2);
    for (let start = 0; start < kept.length && kept.length > size;) {
      if (isOver()) return kept;
      const rest = kept.toSpliced(start, size);
      if (await isEnough(rest)) kept = rest;
      else start += size;
    }
  }
  return kept;
}
