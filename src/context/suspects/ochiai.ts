import type { Failure } from '../../failures/failure';
import type { SourceFile } from '../code/codebase';
import { splitWords } from '../code/words';
import { enclosingFunction } from '../selection/excerpt';
import type { Spot } from '../selection/place-frames';
import { LineWeights } from './line-weights';
import type { Spectrum, TestRun } from './suspects';

/** A test that fails outside the user's command may have been failing all along. */
const suiteFailureWeight = 0.5;
/** For a line that only other failing tests ran. */
const otherFailureWeight = 0.1;
const clearedWeight = 0.35;
/** One fault lies in code that every failing test ran. The floor is for tests that fail for reasons of their own. */
const commonCause = { power: 5, floor: 0.05 };

const weightOf = ({ isFromSuite }: TestRun): number => (isFromSuite ? suiteFailureWeight : 1);

/** The failing test that printed the failure: it ran the failure's lines, and is named most like it. */
export function findFailingTest({ tests }: Spectrum, failure: Failure, spots: readonly Spot[]): TestRun | undefined {
  const printed = new Set(splitWords(failure.test ?? ''));
  const likeness = ({ name, lines, isFromSuite }: TestRun): number => {
    const words = new Set(splitWords(name));
    const shared = [...words].filter((word) => printed.has(word)).length;
    const ran = spots.filter(({ path, line }) => lines.get(path)?.has(line)).length;
    return ran + shared / (words.size + printed.size - shared + 1) - (isFromSuite ? 1 : 0);
  };
  const scored = tests.filter(({ failed }) => failed).map((test) => ({ test, score: likeness(test) }));
  return scored.sort((a, b) => b.score - a.score)[0]?.test;
}

/** The lines that failing tests ran, each by how many did. */
export function failingLines(tests: readonly TestRun[]): LineWeights {
  const failing = new LineWeights();
  for (const test of tests.filter(({ failed }) => failed)) {
    for (const [path, own] of test.lines) {
      for (const line of own) failing.put(path, line, failing.at(path, line) + weightOf(test));
    }
  }
  return failing;
}

/**
 * Tells the lines that fill a cache: in the command and in the suite alike, only the first test to enter their file ran
 * them. The later tests rely on them without running them.
 */
function setUpLines(tests: readonly TestRun[], failing: LineWeights): (path: string, line: number) => boolean {
  const runs = [tests.filter(({ isFromSuite }) => !isFromSuite), tests.filter(({ isFromSuite }) => isFromSuite)];
  const byFile = new Map(
    [...failing.keys()].map((path) => [path, runs.map((run) => run.flatMap(({ lines }) => lines.get(path) ?? []))]),
  );
  return (path, line) =>
    byFile.get(path)?.every(([first, ...later]) => first?.has(line) && !later.some((own) => own.has(line))) ?? false;
}

/**
 * Each line that a failing test ran, weighed by the square of Ochiai's score, up to a constant: its failing runs times
 * the share of its runs that failed. That share is surer the more failures it rests on, and then counts for more.
 */
export function ochiaiWeights({ tests }: Spectrum, failingTest: TestRun): LineWeights {
  const failing = failingLines(tests);
  const passing = new LineWeights();
  for (const { lines } of tests.filter(({ failed }) => !failed)) {
    for (const [path, own] of lines) {
      const wanted = failing.get(path);
      for (const line of wanted ? own : []) if (wanted?.has(line)) passing.put(path, line, passing.at(path, line) + 1);
    }
  }
  const passingByFile = new Map(
    [...failing.keys()].map((path) => [path, tests.filter(({ failed, lines }) => !failed && lines.has(path)).length]),
  );
  const allFailures = tests.reduce((sum, test) => sum + (test.failed ? weightOf(test) : 0), 0);
  const isSetUp = setUpLines(tests, failing);
  const weights = new LineWeights();
  for (const [path, lines] of failing) {
    for (const [line, failures] of lines) {
      const share = failingTest.lines.get(path)?.has(line) ? 1 : otherFailureWeight;
      const passes = Math.max(passing.at(path, line), isSetUp(path, line) ? (passingByFile.get(path) ?? 0) / 2 : 0);
      const failedShare = failures / (failures + passes);
      const explained = Math.max((failures / allFailures) ** commonCause.power, commonCause.floor);
      weights.put(path, line, share * explained * failures * failedShare ** (1 + Math.log(Math.max(failures, 1)) / 2));
    }
  }
  return weights;
}

/** The same score for raising at a line: an exception that only failing tests meet is near the fault. */
export function raisingWeights(spectrum: Spectrum, failingTest: TestRun): LineWeights {
  const byRaising = (test: TestRun): TestRun => ({ ...test, lines: test.raised ?? new Map() });
  return ochiaiWeights({ ...spectrum, tests: spectrum.tests.map(byRaising) }, byRaising(failingTest));
}

/** Within the failing test, code that ran for an assertion which held is less suspect than code that ran after it. */
export function discountCleared(weights: LineWeights, { order = [] }: TestRun, test: SourceFile, line: number): void {
  const start = enclosingFunction(test, line)?.start ?? line;
  const held =
    test.lines.slice(start - 1, line - 1).findLastIndex((text) => /^\s*(?:self\.)?assert/.test(text)) + start;
  const reached = order.findIndex(([path, other]) => path === test.path && other === held);
  if (held < start || reached < 0) return;
  const passed = order.findIndex(([path, other], index) => index > reached && path === test.path && other > held);
  for (const [path, other] of order.slice(0, Math.max(passed, 0))) {
    weights.put(path, other, weights.at(path, other) * clearedWeight);
  }
}
