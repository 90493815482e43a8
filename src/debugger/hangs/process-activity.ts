import { longWaitMs, activityOf, type Activity, type ReadSource } from './stack-activity';
import { hasOwnFrame, type Handle, type Sample, type SampledStack } from './samples';

export interface ProcessActivity {
  readonly language: Sample['language'];
  readonly activities: readonly Activity[];
  readonly handles: readonly Handle[];
  /** It does work that no stack shows. */
  readonly advancing: boolean;
}

/** Low, since a busy machine gives a spinning thread only a small share. A loop that sleeps uses far less. */
const busyShare = 0.02;

/** How far a clock of the samples ran, as a share of the time between them. Undefined unless two of them have it. */
function shareOf(samples: readonly Sample[], clock: (sample: Sample) => number | null | undefined): number | undefined {
  const timed = samples.filter((sample) => typeof clock(sample) === 'number');
  const [first, last] = [timed[0], timed.at(-1)];
  if (!first || !last || last.at <= first.at) return undefined;
  return (Number(clock(last)) - Number(clock(first))) / (last.at - first.at);
}

function isBusy(stack: SampledStack, samples: readonly Sample[]): boolean {
  // Sampling itself keeps the event loop active for some of the time.
  if (stack.kind === 'timer') return (shareOf(samples, ({ activeMs }) => activeMs ?? 0) ?? 0) > 0.8;
  if (stack.kind !== 'thread') return false;
  // Node's threads are on a stack only while they keep their event loop from turning.
  if (samples[0]?.language === 'javascript') return true;
  const ofThread = shareOf(samples, ({ stacks }) => stacks.find(({ id }) => id === stack.id)?.cpuMs);
  if (ofThread !== undefined) return ofThread > busyShare;
  const isInLibraryWait = /(threading|queue|selectors)\.py$/.test(stack.frames.at(-1)?.file ?? '');
  return !isInLibraryWait && (samples.at(-1)?.isDump ?? (shareOf(samples, ({ cpuMs }) => cpuMs) ?? 0) > busyShare);
}

/** What one process did in `window`, which holds its latest samples. */
export async function processActivityOf(window: readonly Sample[], readSource: ReadSource): Promise<ProcessActivity> {
  const latest = window.at(-1) as Sample;
  // A dump cannot be compared with the other samples.
  const samples = window.filter(({ isDump }) => isDump === latest.isDump);
  const histories = new Map<string, SampledStack[]>();
  for (const stack of samples.flatMap(({ stacks }) => stacks))
    histories.set(stack.id, [...(histories.get(stack.id) ?? []), stack]);
  const activities: Activity[] = [];
  for (const history of histories.values()) {
    const stack = history.at(-1) as SampledStack;
    const isLasting = history.length >= 0.8 * samples.length || (stack.kind === 'timer' && history.length > 1);
    // Between two rounds of an async loop, only the runtime is on the stack.
    const own = history.filter(hasOwnFrame);
    const telling =
      own.length >= Math.max(2, history.length / 3) && history.slice(-5).some(hasOwnFrame) ? own : history;
    // What a thread computed before it got here, as in a test runner's start, does not make a wait busy.
    const arrival =
      stack.kind === 'thread' ? samples.findIndex(({ stacks }) => stacks.includes(telling[0] as SampledStack)) : 0;
    if (isLasting) activities.push(await activityOf(telling, isBusy(stack, samples.slice(arrival)), readSource));
  }
  const handles = latest.handles ?? [];
  const comeAndGo = [...histories.values()].some(
    (each) => each.length < 0.8 * samples.length && each.some(hasOwnFrame),
  );
  const hasInterval = activities.some(({ stack }) => stack.kind === 'interval');
  const readsOrWrites = !hasInterval && new Set(samples.flatMap(({ work }) => work ?? [])).size > 2;
  const isDueSoon = handles.some((handle) => hasOwnFrame(handle) && (handle.dueMs ?? Infinity) < longWaitMs);
  // Each of these is work, unless one of the loops that were just looked at causes it.
  const works = !activities.some(({ inLoop }) => inLoop) && (comeAndGo || readsOrWrites || isDueSoon);
  return { language: latest.language, activities, handles, advancing: works || samples.length < window.length };
}
