import { blockerOf, type Blocker } from './blockers';
import { courseOf, readsClock, type Course } from './loop-course';
import type { SourceFacts } from './source-facts';
import { innermostOwn, ownFrames, describeSampledFrame, type SampledFrame, type SampledStack } from './samples';

/**
 * What one thread or task did over several samples. `spinning`: it computes and gets nowhere. `polling`: it sleeps in a
 * loop whose condition never changes. `ticking`: it sleeps in a loop that is not meant to end. `still`: it waits.
 */
export interface Activity {
  readonly kind: 'advancing' | 'spinning' | 'polling' | 'ticking' | 'still';
  /** Cut off at the loop, for one that is in a loop. */
  readonly stack: SampledStack;
  readonly blocker?: Blocker;
  readonly certain?: boolean;
  /** Completes "The loop …", or for a call that never returns, "The line …". */
  readonly why?: string;
  readonly inLoop?: boolean;
  /** Output shows progress that the variables do not. */
  readonly polls?: boolean;
}

export type ReadSource = (file: string) => Promise<SourceFacts>;

/** A sleep or a timer shorter than this is part of the work. */
export const longWaitMs = 30_000;
const usesPattern =
  /\.(match|fullmatch|search|findall|finditer|sub|subn|test|exec|matchAll|replace|replaceAll|split)\(/;

const variablesOf = (frames: readonly SampledFrame[]): string => JSON.stringify(frames.map((frame) => frame.variables));
const differ = <Item>(items: readonly Item[], keyOf: (item: Item) => unknown): boolean =>
  new Set(items.map(keyOf)).size > 1;

/** For each of the user's frames that is in every sample, outermost first: that frame in each sample. */
function lastingFrames(history: readonly SampledStack[]): SampledFrame[][] {
  const owns = history.map(ownFrames);
  const lasting: SampledFrame[][] = [];
  for (const [depth, first] of (owns[0] ?? []).entries()) {
    const series = owns.flatMap((frames) => frames[depth] ?? []);
    if (
      series.length < owns.length ||
      series.some((frame) => frame.function !== first.function || frame.file !== first.file)
    )
      break;
    lasting.push(series);
    if (differ(series, describeSampledFrame)) break;
  }
  return lasting;
}

interface DecidingLoop {
  readonly course: Course;
  readonly frame: SampledFrame;
  readonly isInnermost: boolean;
}

/** The innermost loop that every sample lies in and that is not merely being entered again and again. */
async function decidingLoop(
  lasting: readonly SampledFrame[][],
  readSource: ReadSource,
): Promise<DecidingLoop | undefined> {
  let isInnermost = true;
  for (const series of lasting.toReversed()) {
    const frame = series.at(-1);
    const { loops = [] } = frame ? await readSource(frame.file) : {};
    const around = loops.filter(({ line, endLine }) =>
      series.every((each) => line <= each.line && each.line <= endLine),
    );
    const variables = series.map((each) => each.variables);
    for (const loop of around.toReversed()) {
      const course = courseOf(loop, variables);
      if (frame && course.heading !== 'restarting')
        return { course, frame: { ...frame, line: loop.line }, isInnermost };
      isInnermost = false;
    }
    isInnermost = false;
  }
  return undefined;
}

async function intervalActivity(
  history: readonly SampledStack[],
  stack: SampledStack,
  readSource: ReadSource,
): Promise<Activity> {
  const { file = '', line = 0 } = stack.frames[0] ?? {};
  const { lines, functionEnds } = await readSource(file);
  const code = lines.slice(line - 1, functionEnds.get(line) ?? line).join('\n');
  const guards = [...code.matchAll(/\bif \(.*/g)].join('\n');
  const canEnd = /\b(clear(Interval|Timeout)|exit|unref|close|resolve|reject|done|stop\w*|finish\w*)\(/.test(code);
  const watched = (each: SampledStack): string =>
    JSON.stringify(Object.entries(each.frames[0]?.variables ?? {}).filter(([name]) => guards.includes(name)));
  const advances = canEnd && (differ(history, watched) || /\b(now|hrtime|Date)\b/.test(code));
  return { kind: advances ? 'advancing' : 'ticking', stack };
}

/** What the samples show, before any loop is looked at. */
interface Signs {
  readonly stack: SampledStack;
  /** The user's innermost frame, with its file and the text of its line. */
  readonly innermost: SampledFrame | undefined;
  readonly source: SourceFacts | undefined;
  readonly text: string;
  readonly blocker: Blocker;
  /** Its place differs between samples. */
  readonly moves: boolean;
  /** Its variables do. */
  readonly changes: boolean;
  readonly isBusy: boolean;
}

async function signsOf(
  history: readonly SampledStack[],
  usesProcessor: boolean,
  readSource: ReadSource,
): Promise<Signs> {
  const stack = history.at(-1) as SampledStack;
  const innermost = innermostOwn(stack);
  const source = innermost && (await readSource(innermost.file));
  const text = source?.lines[(innermost?.line ?? 0) - 1] ?? '';
  const moves = differ(history, ({ frames }) =>
    frames.map((frame) => `${describeSampledFrame(frame)}:${frame.step ?? frame.column}`).join(),
  );
  const changes = differ(history, (each) => variablesOf(ownFrames(each)));
  // A Node thread counts as busy whenever it is on a stack, also in a call that only waits.
  const isBusy =
    usesProcessor &&
    (moves || (innermost !== undefined && !/Sync\(|Atomics\.wait/.test(text)) || stack.cpuMs !== undefined);
  return { stack, innermost, source, text, blocker: blockerOf(stack, text), moves, changes, isBusy };
}

/** Undefined unless it waits in one place for something other than the clock. */
function waitActivity(
  history: readonly SampledStack[],
  { stack, text, blocker, moves, isBusy }: Signs,
): Activity | undefined {
  if (isBusy) return undefined;
  if (blocker === 'event-loop') return { kind: 'still', stack, blocker };
  const sleeps = stack.kind === 'timer' || blocker === 'sleep' || (stack.kind === 'thread' && stack.timed === true);
  // Other threads change the variables that a waiting one can see.
  if (moves || sleeps || differ(history, (each) => variablesOf(ownFrames(each).slice(-1)))) return undefined;
  const certain = /^(lock|signal|join)$/.test(blocker) && !stack.timed && !/timeout|acquire\(\w/.test(text);
  return { kind: 'still', stack, blocker, certain };
}

function loopActivity({ course, frame, isInnermost }: DecidingLoop, { stack, changes, isBusy }: Signs): Activity {
  const depth = stack.frames.findLastIndex((each) => each.variables === frame.variables);
  const cut = { ...stack, frames: [...stack.frames.slice(0, depth), frame] };
  const found = { stack: cut, why: course.why, inLoop: true, polls: course.polls };
  // The state moves on, and something unseen may end the loop.
  if (isBusy && course.polls && changes) return { kind: 'advancing', stack };
  if (isBusy) return { ...found, kind: 'spinning', certain: course.certain && (isInnermost || !changes) };
  return { ...found, kind: course.heading === 'endless' ? 'ticking' : 'polling' };
}

/** For one that is in no loop, and whose place and variables never change. */
function sleepActivity({ stack, innermost, source, blocker, isBusy }: Signs): Activity {
  const advancing: Activity = { kind: 'advancing', stack };
  if (stack.kind === 'timer' && innermost && source) {
    const around = [...source.functionEnds].filter(([from, to]) => from <= innermost.line && innermost.line <= to);
    const isOnClock = around.some(([from, to]) => readsClock.test(source.lines.slice(from - 1, to).join('\n')));
    const why = 'sets its timer again and again with the same values';
    return isOnClock ? advancing : { kind: 'polling', stack, why, inLoop: true, polls: true };
  }
  const seconds = innermost && source?.sleeps.get(innermost.line)?.evaluate(innermost.variables);
  return isBusy || (seconds !== undefined && seconds * 1000 < longWaitMs)
    ? advancing
    : { kind: 'still', stack, blocker };
}

/** `history` holds the stack in each sample, the latest last. */
export async function activityOf(
  history: readonly SampledStack[],
  usesProcessor: boolean,
  readSource: ReadSource,
): Promise<Activity> {
  const stack = history.at(-1) as SampledStack;
  if (stack.kind === 'interval') return intervalActivity(history, stack, readSource);
  const signs = await signsOf(history, usesProcessor, readSource);
  const wait = waitActivity(history, signs);
  if (wait) return wait;

  const isUnchanging = !signs.moves && !signs.changes;
  const isInOneCall = signs.isBusy && isUnchanging;
  const isMatching = usesPattern.test(signs.text);
  const loop = isInOneCall && isMatching ? undefined : await decidingLoop(lastingFrames(history), readSource);
  if (loop && loop.course.heading !== 'ending') return loopActivity(loop, signs);
  if (isInOneCall && signs.innermost) {
    const why = isMatching
      ? 'is one call that never returns, most likely a regular expression that backtracks without end'
      : 'is one call that does not return, and shows no sign of progress';
    return { kind: 'spinning', stack, why };
  }
  return isUnchanging && !loop ? sleepActivity(signs) : { kind: 'advancing', stack };
}
