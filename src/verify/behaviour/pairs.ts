// Puts each call's outcome without the patch beside its outcome with it, leaving out what chance or state decides.
import type { MarkedRun, Recorded } from './marked-runs';
import type { Input } from './nearby';
import type { WatchedFunction } from './marks';
import type { WatchedCode } from './scope';
import { haveSameOutcome, isAlike, isTagged, callKey, type CallOutcome } from './values';

export interface Pair extends Input {
  readonly callee: WatchedFunction;
  /** Undefined when the unpatched code could not be given this call. */
  readonly before?: CallOutcome;
  readonly after: CallOutcome;
  /** The unpatched command made this call itself. */
  readonly wasInFailingRun: boolean;
}

interface Runs {
  /** Patched, with no replay. */
  readonly recorded: readonly Recorded[];
  readonly before: MarkedRun;
  readonly after: MarkedRun;
}

/** By the call, and by how often it was made before: state may give equal calls different outcomes. */
function numbered(calls: readonly Recorded[]): Map<string, Recorded> {
  const counts = new Map<string, number>();
  return new Map(
    calls.map((each) => {
      const key = callKey(each.call);
      counts.set(key, (counts.get(key) ?? 0) + 1);
      return [`${counts.get(key)} ${key}`, each];
    }),
  );
}

const isFaithful = (replay: CallOutcome | undefined, real: CallOutcome): replay is CallOutcome =>
  replay !== undefined && ((isTagged(real.result) && real.result.type === 'lazy') || haveSameOutcome(replay, real));

export function pairUp(scope: WatchedCode, inputs: readonly Input[], { recorded, before, after }: Runs): Pair[] {
  const [first, old, second] = [numbered(recorded), numbered(before.calls), numbered(after.calls)];
  const pairs: Omit<Pair, 'callee'>[] = [];
  /** The recorded calls that come out the same when they are replayed. Only those are a base for others. */
  const faithful = new Set<string>();
  for (const [place, { call, outcome }] of first) {
    if (!isAlike(outcome, second.get(place)?.outcome ?? outcome)) continue;
    const key = callKey(call);
    const [real, oldReplay, replay] = [old.get(place)?.outcome, before.replays.get(key), after.replays.get(key)];
    const isReplayed = isFaithful(replay, outcome);
    if (isReplayed) faithful.add(key);
    const isOldReplayed = real ? isFaithful(oldReplay, real) : isReplayed;
    const outcomes = { before: isOldReplayed ? oldReplay : real, after: isReplayed ? replay : outcome };
    pairs.push({ call, ...outcomes, isMadeUp: false, wasInFailingRun: real !== undefined });
  }
  for (const [place, { call, outcome }] of old) {
    // A call that failed, and that came too late in the patched run to be recorded.
    const replay = outcome.error !== undefined && !first.has(place) && after.replays.get(callKey(call));
    if (replay && replay.error === undefined)
      pairs.push({ call, before: outcome, after: replay, isMadeUp: false, wasInFailingRun: true });
  }
  for (const input of inputs.filter(({ isMadeUp, base }) => isMadeUp && (!base || faithful.has(callKey(base))))) {
    const key = callKey(input.call);
    const replay = after.replays.get(key);
    if (replay) pairs.push({ ...input, before: before.replays.get(key), after: replay, wasInFailingRun: false });
  }
  return pairs.flatMap((pair) => {
    const callee = scope.functions.get(pair.call.id);
    return callee ? { ...pair, callee } : [];
  });
}
