import type { ExitCondition, SampledVariables } from './expressions';
import type { Loop } from './source-facts';

/**
 * Where a loop is heading. `ending`: towards its end, or nothing shows otherwise. `restarting`: it ends and is entered
 * again, so the loop around it decides. `endless`: it has no way out. `stuck`: it has, and comes no nearer to any.
 */
export interface Course {
  readonly heading: 'ending' | 'restarting' | 'endless' | 'stuck';
  /** No call or other thread is likely to prove this wrong. */
  readonly certain?: boolean;
  /** The way out depends on something outside the program's variables, such as a file. */
  readonly polls?: boolean;
  /** Completes "The loop …". */
  readonly why?: string;
}

export const readsClock =
  /\b(time|time_ns|monotonic|perf_counter|process_time|now|utcnow|hrtime|uptime|getTime)\b[\w.]*\(|new Date\b/;
const isWithin = (key: string, name: string): boolean => key === name || key.startsWith(`${name}.`);

function textsOf(names: readonly string[], series: readonly SampledVariables[]): string[] {
  // An attribute that was not sampled may still show in its owner's text.
  const shown = names.map((name) => (series.some((all) => name in all) ? name : (name.split('.')[0] ?? name)));
  const keys = Object.keys(series[0] ?? {}).filter((key) => shown.some((name) => isWithin(key, name)));
  return series.map((all) => keys.map((key) => all[key]?.text).join('\0'));
}

const neverVaries = (values: readonly unknown[]): boolean => new Set(values).size <= 1;

/** Whether it keeps coming back to values that it had left. */
function revisits(values: readonly unknown[]): boolean {
  const runs = values.filter((value, index) => value !== values[index - 1]);
  const distinct = new Set(runs).size;
  return runs.length - distinct >= Math.max(2, runs.length / 4);
}

function trendOf(numbers: readonly number[]): 'flat' | 'rise' | 'fall' | 'mixed' {
  const steps = numbers.slice(1).map((number, index) => number - (numbers[index] ?? number));
  const [rises, falls] = [steps.some((step) => step > 0), steps.some((step) => step < 0)];
  return rises ? (falls ? 'mixed' : 'rise') : falls ? 'fall' : 'flat';
}

/** All that the loop computes a condition's variables from. */
function sourcesOf(condition: ExitCondition, loop: Loop): { names: string[]; opaque: boolean; texts: string[] } {
  const [names, sources] = [new Set(condition.names), new Set([condition])];
  for (const name of names) {
    for (const change of loop.changes.filter((each) => isWithin(name, each.name) || isWithin(each.name, name))) {
      for (const source of change.dependsOn) {
        sources.add(source);
        source.names.forEach((other) => names.add(other));
      }
    }
  }
  return {
    names: [...names],
    opaque: [...sources].some(({ opaque }) => opaque),
    texts: [...sources].map(({ text }) => text),
  };
}

/** How far the condition is from ending the loop in each sample, where that is a number. */
function distancesOf({ gap }: ExitCondition, series: readonly SampledVariables[]): number[] | undefined {
  if (!gap) return undefined;
  const gaps = series.map((all) => (gap.left.evaluate(all) ?? NaN) - (gap.right.evaluate(all) ?? NaN));
  const known = gaps.filter(Number.isFinite);
  if (known.length < series.length / 2) return undefined;
  return known.map((each) => (gap.needs === 'zero' ? Math.abs(each) : gap.needs === 'rise' ? -each : each));
}

function courseOfCondition(condition: ExitCondition, loop: Loop, series: readonly SampledVariables[]): Course {
  const sources = sourcesOf(condition, loop);
  if (sources.texts.some((text) => readsClock.test(text) || /random/i.test(text))) return { heading: 'ending' };
  const code = `\`${condition.text.replace(/\s+/g, ' ').slice(0, 80)}\``;
  const distances = distancesOf(condition, series);
  const trend = distances && trendOf(distances);
  const [own, all] = [textsOf(condition.names, series), textsOf(sources.names, series)];
  const isCounted = condition.names.every((name) => series.some((each) => each[name]?.number !== undefined));
  if (trend === 'fall') return { heading: 'ending' };
  if (trend === 'rise') {
    // Something else that changes, such as a speed, may yet turn it round.
    const others = sources.names.filter((name) => !condition.names.includes(name));
    const certain = isCounted && neverVaries(textsOf(others, series)) && !sources.opaque;
    return { heading: 'stuck', certain, why: `moves away from ending on ${code}` };
  }
  const steps = loop.changes.some(({ name, always }) => always && condition.names.includes(name));
  if (neverVaries(all)) {
    // One long round is no hang.
    if (steps) return { heading: 'ending' };
    const polls = sources.opaque || mayChangeUnseen(condition, loop, series);
    return { heading: 'stuck', certain: !polls, polls, why: `depends on ${code}, which never changes` };
  }
  if (steps && trend === 'mixed' && isCounted) return { heading: 'restarting' };
  if (revisits(all))
    return { heading: 'stuck', why: `keeps returning to the same values, none of which ends it on ${code}` };
  if (distances && !neverVaries(own) && bothSidesGrow(condition, series) && new Set(distances).size <= 3)
    return { heading: 'stuck', why: `never catches up, since both sides of ${code} grow` };
  return { heading: 'ending' };
}

function bothSidesGrow({ gap }: ExitCondition, series: readonly SampledVariables[]): boolean {
  return [gap?.left, gap?.right].every(
    (side) => trendOf(series.flatMap((each) => side?.evaluate(each) ?? [])) === 'rise',
  );
}

/** Whether something that the samples do not show may change the condition's variables. */
function mayChangeUnseen({ names }: ExitCondition, loop: Loop, series: readonly SampledVariables[]): boolean {
  const isReachable = (name: string): boolean =>
    loop.shared.includes(name) || name.includes('.') || !series.some((each) => each[name]?.number !== undefined);
  const isSampled = names.every((name) => series.some((each) => (name.split('.')[0] ?? '') in each));
  return (loop.callsOpaquely && names.some(isReachable)) || !isSampled;
}

function courseOfItems({ over, changes }: Loop, series: readonly SampledVariables[]): Course {
  const name = over?.items.text ?? '';
  const sizes = series.flatMap((all) => all[name]?.size ?? []);
  if (trendOf(sizes) === 'rise' && changes.some((change) => change.name === name)) {
    return { heading: 'stuck', why: `keeps adding to \`${name}\`, whose items it is going through` };
  }
  const counts = /^range\(/.test(name) ? series.flatMap((all) => all[over?.variables[0] ?? '']?.number ?? []) : [];
  const restarts = trendOf(counts) === 'mixed' || revisits(textsOf(over?.variables ?? [], series));
  return { heading: restarts ? 'restarting' : 'ending' };
}

/** Judges a loop by its source and by its frame's variables in each sample. */
export function courseOf(loop: Loop, series: readonly SampledVariables[]): Course {
  if (loop.over) return courseOfItems(loop, series);
  // A worker has no end of its own. It is as far from stuck as its items are new.
  const items = textsOf(loop.takes, series);
  if (loop.exitConditions.length === 0 && !neverVaries(items) && !revisits(items)) return { heading: 'ending' };
  if (loop.yields && !neverVaries(textsOf(Object.keys(series[0] ?? {}), series))) return { heading: 'restarting' };
  const courses = loop.exitConditions.map((condition) => courseOfCondition(condition, loop, series));
  if (loop.hasHiddenExit) courses.push({ heading: 'stuck', polls: true, why: 'repeats with the same values' });
  const [first] = courses;
  if (!first) return { heading: 'endless', certain: !loop.callsOpaquely, why: 'has no way out' };
  const moving =
    courses.find(({ heading }) => heading === 'restarting') ?? courses.find(({ heading }) => heading === 'ending');
  return (
    moving ?? { ...first, certain: courses.every(({ certain }) => certain), polls: courses.some(({ polls }) => polls) }
  );
}
