import type { ExecutedLines, Spectrum, TestRun } from '../../context';
import type { Failure } from '../../failures';
import type { Patch } from '../../patch';
import { orNothing } from '../../system/errors';
import { remember } from '../../system/remember';
import type { Command } from '../../system/recipe';
import type { Baseline } from '../checks/baseline';
import { testsOf } from '../checks/symptoms';
import { isTestFile } from '../masking';
import type { CopyRunner, RunSpec } from '../../run/copy-runner';
import { failingTests, type CopyRun } from '../../run/copy-run';
import { specForFile, specsForPassingTests, type SpectrumSearch } from './passing-tests';
import { readSpectrum, type RunLines } from './read-spectrum';

export interface SpectrumRequest {
  readonly failure: Failure;
  /** The patch under which the failure shows. */
  readonly patch?: Patch;
  /** The user's own test command. */
  readonly suite?: Command;
  /** The user has described the fault in words. */
  readonly isDescribed?: boolean;
  /** The time for finding passing tests beyond those that the command runs. */
  readonly passingTestsMs: number;
  readonly onProgress?: (message: string) => void;
}

type Probe = (spec: RunSpec, limitMs: number) => Promise<RunLines>;

const slowCommandMs = 15_000;
/** Where the command alone is slow to start, other tests get the time of this many runs of it, up to a limit. */
const startsAllowed = 8;
const slowestSuiteMs = 60_000;
const enoughPassingTests = 50;
/** So few lines can all be shown, and need no ranking. */
const fewLines = 120;
const mostWantedTitles = 20;

/** What the failing and the passing tests execute on the copy. Undefined when the probes saw none of the project. */
export async function measureSpectrum(
  runner: CopyRunner,
  { reproduction, run }: Baseline,
  request: SpectrumRequest,
  signal: AbortSignal,
): Promise<Spectrum | undefined> {
  // A program that prints a wrong result ends well, and only the user knows that it failed.
  const isWrongResult = request.isDescribed && run?.tests.size === 0 && !run.timedOut;
  if (!run || !(reproduction ?? (isWrongResult || testsOf(request.failure, run).length > 0))) return undefined;
  const search = { runner, run, signal };
  const ids = [...testsOf(request.failure, run), ...failingTests(run)];
  const wanted = wantedTitles(request.failure, ids, run);
  const probe: Probe = (spec, limitMs) =>
    runWithProbes(runner, { ...spec, patch: request.patch }, wanted, limitMs, signal);

  request.onProgress?.('Seeing which code the failure runs');
  const spec = reproduction?.spec ?? runner.spec;
  const own = (await probeFailingFile(search, ids, probe)) ?? (await probe(spec, runner.timeoutMs));
  const hasFailingTest = own.tests.some(({ failed }) => failed);
  // A plain program, a runner that the probes do not know, or a failure while the tests were loading.
  const lines = own.outside.size > 0 ? own.outside : own.topLevel;
  const whole = { name: '', failed: true, lines, raised: own.raisedOutside };
  const tests: TestRun[] = hasFailingTest ? [...own.tests] : [whole, ...own.tests];
  const loading = union(own.outside, own.topLevel);
  if (loading.size === 0 && !hasFailingTest) return undefined;
  await addPassingTests(tests, search, request, probe);
  return { tests, loading };
}

/** For a slow command: the failing test's file alone, if it fails there too. */
async function probeFailingFile(
  search: SpectrumSearch,
  [id = '']: string[],
  probe: Probe,
): Promise<RunLines | undefined> {
  const file = search.run.tests.get(id)?.file;
  const spec = search.run.durationMs > slowCommandMs && file ? await specForFile(search, file) : undefined;
  const seen = spec && (await probe(spec, search.runner.timeoutMs));
  return seen?.tests.some(({ failed }) => failed) ? seen : undefined;
}

/** Runs the nearest other tests, where the failing ones execute too many lines to show. */
async function addPassingTests(
  tests: TestRun[],
  search: SpectrumSearch,
  request: SpectrumRequest,
  probe: Probe,
): Promise<void> {
  const failing = union(...tests.filter(({ failed }) => failed).map(({ lines }) => lines));
  const sources = [...failing].filter(([file]) => !isTestFile(file)).sort((a, b) => b[1].size - a[1].size);
  const lineCount = sources.reduce((sum, [, lines]) => sum + lines.size, 0);
  const hasEnough = (): boolean => tests.filter(({ failed }) => !failed).length >= enoughPassingTests;
  if (lineCount <= fewLines || hasEnough()) return;

  const near = [...[...failing.keys()].filter(isTestFile), ...sources.slice(0, 3).map(([file]) => file)];
  const deadline =
    performance.now() +
    Math.max(request.passingTestsMs, Math.min(search.run.durationMs * startsAllowed, slowestSuiteMs));
  for (const ways of await specsForPassingTests(search, near, request.suite)) {
    for (const other of ways) {
      const leftMs = Math.ceil(deadline - performance.now());
      if (leftMs <= 0 || hasEnough()) break;
      request.onProgress?.('Comparing it with what the passing tests run');
      const names = new Set(tests.map(({ name }) => name));
      const seen = (await probe(other, leftMs)).tests;
      for (const test of seen) if (!names.has(test.name)) tests.push({ ...test, isFromSuite: true });
      if (seen.length > 0) break;
    }
  }
}

/** The last part of each failing test's name, which every runner spells alike. */
function wantedTitles(failure: Failure, ids: readonly string[], run: CopyRun): string {
  const names = [failure.test ?? '', ...ids.map((id) => run.tests.get(id)?.name ?? '')];
  const titles = names.map((name) => name.split(/ [>›] |::|\.(?=test)/).at(-1) ?? '');
  return [...new Set(titles.map((title) => title.slice(0, 200).replaceAll('\0', '')))]
    .slice(0, mostWantedTitles)
    .join('\n');
}

/** A run that reaches its limit still gives the tests that it finished. */
async function runWithProbes(
  runner: CopyRunner,
  spec: RunSpec,
  wanted: string,
  limitMs: number,
  signal: AbortSignal,
): Promise<RunLines> {
  const env = { ...spec.env, TRACEFIX_SPECTRUM_WANTED: wanted, TRACEFIX_SPECTRUM_OWNER: '' };
  const stop = AbortSignal.timeout(Math.min(limitMs, 2 ** 31 - 1));
  const run = await orNothing(runner.run({ ...spec, env, probes: ['spectrum'], stop }, signal), signal);
  if (!run) return { tests: [], outside: new Map(), topLevel: new Map() };
  const seen = await readSpectrum(runner.reports, runner.copy.root, signal);
  const passedWhole = run.exitCode === 0 && seen.tests.length === 0 && spec.command !== runner.recipe.command;
  return passedWhole ? { ...seen, tests: [{ name: 'the suite', failed: false, lines: seen.outside }] } : seen;
}

function union(...parts: ExecutedLines[]): ExecutedLines {
  const all = new Map<string, Set<number>>();
  for (const [file, lines] of parts.flatMap((part) => [...part])) {
    const merged = remember(all, file, () => new Set<number>());
    for (const line of lines) merged.add(line);
  }
  return all;
}
