import { longWaitMs, activityOf, type Activity, type ReadSource } from './stack-activity';
import { hasOwnFrame, type Handle, type Sample, type Stack } from './samples';

export interface ProcessActivity {
  readonly language: Sample['language'];
  readonly activities: readonly Activity[];
  readonly handles: readonly Handle[];
  /** It does work that no stack shows. */
  readonly advancing: boolean;
}

/** Low, since a busy machine gives a spinning thread only a small share. A loop that sleeps uses far less. */
const busyShare = 0.02;

function usesProcessor(
  samples: readonly Sample[],
  read: (sample: Sample) => number | null | undefined,
): boolean | undefined {
  const timed = samples.flatMap((sample) => {
    const ms = read(sample);
    return typeof ms === 'number' && ms >= 0 ? [{ at: sample.at, ms }] : [];
  });
  const [first, last] = [timed[0], timed.at(-1)];
  return first && last && last.at > first.at ? (last.ms - first.ms) / (last.at - first.at) > busyShare : undefined;
}

function isBusy(stack: Stack, samples: readonly Sample[]): boolean {
  if (stack.kind === 'timer') return timerLoopIsBusy(samples);
  if (stack.kind !== 'thread') return false;
  // Node's threads are on a stack only while they keep their event loop from turning.
  if (samples[0]?.language === 'javascript') return true;
  const keepsLock = samples.at(-1)?.cpuMs === -1;
  const own = usesProcessor(samples, ({ stacks }) => stacks.find(({ id }) => id === stack.id)?.cpuMs);
  const isInLibraryWait = /(threading|queue|selectors)\.py$/.test(stack.frames.at(-1)?.file ?? '');
  if (keepsLock) return !isInLibraryWait;
  return own ?? (!isInLibraryWait && (usesProcessor(samples, ({ cpuMs }) => cpuMs) ?? false));
}

/** Sampling itself keeps the loop active for some of the time. */
function timerLoopIsBusy(samples: readonly Sample[]): boolean {
  const [first, last] = [samples[0], samples.at(-1)];
  return (
    first !== undefined &&
    last !== undefined &&
    (last.activeMs ?? 0) - (first.activeMs ?? 0) > 0.8 * (last.at - first.at)
  );
}

/** What one process did in `window`, which holds its latest samples. */
export async function processActivityOf(window: readonly Sample[], readSource: ReadSource): Promise<ProcessActivity> {
  const latest = window.at(-1) as Sample;
  // While Python's lock is kept, samples have no variables, and cannot be compared with the others.
  const samples = window.filter(({ cpuMs }) => (cpuMs === -1) === (latest.cpuMs === -1));
  const histories = new Map<string, Stack[]>();
  for (const stack of samples.flatMap(({ stacks }) => stacks))
    histories.set(stack.id, [...(histories.get(stack.id) ?? []), stack]);
  const activities: Activity[] = [];
  let advancing = samples.length < window.length;
  for (const history of histories.values()) {
    const stack = history.at(-1) as Stack;
    const isLasting = history.length >= 0.8 * samples.length || (stack.kind === 'timer' && history.length > 1);
    // Between two rounds of an async loop, only the runtime is on the stack.
    const own = history.filter(hasOwnFrame);
    const telling =
      own.length >= Math.max(2, history.length / 3) && history.slice(-5).some(hasOwnFrame) ? own : history;
    // What a thread computed before it got here, as in a test runner's start, does not make a wait busy.
    const arrival =
      stack.kind === 'thread' ? samples.findIndex(({ stacks }) => stacks.includes(telling[0] as Stack)) : 0;
    if (isLasting) activities.push(await activityOf(telling, isBusy(stack, samples.slice(arrival)), readSource));
  }
  // Threads and tasks that come and go are work, unless one of the loops that were just judged makes them.
  const passing = [...histories.values()].filter((history) => history.length < 0.8 * samples.length);
  const hasLoop = activities.some(({ inLoop }) => inLoop);
  if (!hasLoop && passing.some((history) => history.some(hasOwnFrame))) advancing = true;
  const works = new Set(samples.flatMap(({ work }) => work ?? []));
  const hasInterval = activities.some(({ stack }) => stack.kind === 'interval');
  if (!hasLoop && !hasInterval && works.size > 2) advancing = true;
  const handles = latest.handles ?? [];
  const isDueSoon = (handle: Handle): boolean => hasOwnFrame(handle) && (handle.dueMs ?? Infinity) < longWaitMs;
  if (!hasLoop && handles.some(isDueSoon)) advancing = true;
  return { language: latest.language, activities, handles, advancing };
}
