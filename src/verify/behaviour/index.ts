import { failingTests, type CopyRun } from '../../run/copy-run';
import { distinctBy } from '../../system/lists';
import type { Findings, RanCandidate } from '../checks/candidate';
import { otherSuitesOf } from '../checks/nothing-else-broke';
import { askForAnotherPair, offerPair } from '../checks/repeats';
import { count } from '../checks/wording';
import type { BehaviourChange, Check, Verdict } from '../verdict';
import { explainAbsence } from './absent-data';
import { findBrokenCalls } from './broken-calls';
import { judgeFailingCalls, judgeOutput } from './failing-input';
import { findLeftKeys, findLeftNames } from './left-names';
import { runMarked, type MarkedRun } from './marked-runs';
import { planInputs } from './nearby';
import { differs, observationsOf, type Doubt, type BehaviourObservations } from './observations';
import { pairUp, type Pair } from './pairs';
import { judgeRows } from './rows';
import { watchedCodeOf, type WatchedCode } from './scope';
import { showChange } from './show';
import { findUnreached } from './unreached';

interface Replayed {
  readonly pairs: readonly Pair[];
  /** Undefined when the runs cannot tell which lines can be reached. */
  readonly reached?: ReadonlySet<number>;
  /** For the fourth check's detail. */
  readonly summary: string;
}

const most = { failingRows: 3, rows: 8, doubts: 2 };

const endsAsUnmarked = (marked: CopyRun, plain: CopyRun): boolean =>
  marked.exitCode === plain.exitCode && failingTests(marked).length === failingTests(plain).length;

/** Records on the patched copy, then replays on both. The first two runs double as a pair of the repeats. */
async function observe(candidate: RanCandidate, scope: WatchedCode): Promise<Replayed> {
  const { runner, patch, goal, reproduction } = candidate;
  const none = (why: string): Replayed => ({ pairs: [], summary: `No calls were compared: ${why}.` });
  if (runner.isRunSparingly) return none('the command reaches your real servers or files');
  if (reproduction.hang) return none('the command never ends without the fix');
  const plan = { ...reproduction.spec, seed: reproduction.spec.seed + 1 };
  const first = await runMarked(candidate, { ...plan, patch }, scope.after);
  if (!endsAsUnmarked(first.run, candidate.after)) {
    askForAnotherPair(candidate);
    return none('the command ends differently while they are recorded');
  }
  const [suite] = await otherSuitesOf(candidate);
  const suiteRun = suite && { command: suite.command, cwd: suite.cwd, env: suite.env, seed: 1, patch };
  const tests = suiteRun && (await runMarked(candidate, suiteRun, scope.after));
  const recorded = [...first.calls, ...(tests?.calls ?? [])];
  const reachedBy = (...runs: (MarkedRun | undefined)[]): Set<number> | undefined =>
    // Tests that were cut short may have reached more.
    tests?.run.timedOut ? undefined : new Set(runs.flatMap((run) => [...(run?.reached ?? [])]));
  if (recorded.length === 0) {
    offerPair(candidate, { seed: plan.seed, patched: first.run });
    return { ...none('the run calls no changed function'), reached: reachedBy(first, tests) };
  }

  // Tests get what the user has allowed, and made-up inputs must never reach that.
  const mayReplay = !runner.permissions.touchesReal;
  const calls = recorded.map(({ call }) => call);
  const inputs = mayReplay ? planInputs(scope, calls, goal.suggestedCalls ?? []) : [];
  const asked = inputs.map(({ call }) => call);
  const before = await runMarked(candidate, plan, scope.before, asked);
  const failed = before.calls.flatMap(({ call, outcome }) => (mayReplay && outcome.error !== undefined ? call : []));
  const after = await runMarked(candidate, { ...plan, patch }, scope.after, [...failed, ...asked]);
  offerPair(candidate, { seed: plan.seed, patched: first.run, unpatched: before.run });
  const pairs = pairUp(scope, inputs, { recorded, before, after });
  const compared = new Set(
    pairs.flatMap(({ call, before, variation }) => (before && !variation?.isWild ? JSON.stringify(call) : [])),
  );
  const summary = `${count(compared.size, 'call')} compared with and without the patch.`;
  return { pairs, reached: reachedBy(first, tests, after), summary };
}

/** The failing calls, then those that raise a doubt, then other recorded calls that changed. */
function rowsOf({ failing, pairs, scope }: BehaviourObservations, doubts: readonly Doubt[]): BehaviourChange[] {
  const ofChanged = failing.filter(({ call }) => scope.changed.has(call.id));
  const shown = [
    ...(ofChanged.length > 0 ? ofChanged : failing).slice(0, most.failingRows),
    ...doubts.flatMap(({ pair }) => pair ?? []),
    ...pairs.filter(
      (pair) => !pair.isMadeUp && scope.changed.has(pair.call.id) && differs(pair) && pair.before.error === undefined,
    ),
  ];
  const rows = shown.map(showChange).filter(({ before, after }) => before !== after);
  return distinctBy(rows, ({ call }) => call).slice(0, most.rows);
}

/** Compares what the changed functions and their callers do with and without the patch. It can only raise doubts. */
export async function compareBehaviour(candidate: RanCandidate, soFar: Verdict): Promise<Findings | undefined> {
  const scope = await watchedCodeOf(candidate);
  if (!scope) return undefined;
  candidate.report('Comparing behaviour before and after');
  const { pairs, reached, summary } = await observe(candidate, scope);
  const observed = observationsOf(candidate, scope, pairs, soFar.basis?.proof === 'tests');
  const ofFailingCalls = judgeFailingCalls(observed);
  const doubts = [
    ...findBrokenCalls(observed),
    ...(ofFailingCalls.length > 0 ? ofFailingCalls : judgeOutput(observed)),
    ...(await judgeRows(observed)),
    ...(await findLeftNames(observed)),
    ...findLeftKeys(observed),
    ...(reached ? findUnreached(observed, reached) : []),
  ];
  const absence = soFar.checks.some(({ status }) => status === 'doubt') ? await explainAbsence(observed) : undefined;
  const inProject = (text: string): string => candidate.runner.paths.toOriginal(text);
  const checks = soFar.checks.map((check): Check => {
    const own = doubts.filter((doubt) => doubt.check === check.name);
    const details = own
      .filter(({ pair }, index) => !pair || own.findIndex((other) => other.pair === pair) === index)
      .slice(0, most.doubts)
      .map(({ detail }) => detail);
    if (details.length > 0) return { name: check.name, status: 'doubt', detail: inProject(details.join(' ')) };
    if (check.status === 'doubt' && absence) return { name: check.name, status: 'passed', detail: inProject(absence) };
    if (check.name !== 'nothing-else-broke') return check;
    const { nothingToCheck, ...rest } = check;
    const hasCompared = pairs.some(({ before }) => before && before.error === undefined);
    return { ...(nothingToCheck && hasCompared ? rest : check), detail: `${check.detail} ${summary}` };
  });
  const behaviour = rowsOf(observed, doubts).map(({ call, before, after }) => ({
    call: inProject(call),
    before: inProject(before),
    after: inProject(after),
  }));
  return { checks, behaviour, ...(doubts.length > 0 && { hasBehaviourDoubt: true }) };
}
