// What a `verified` verdict rests on, in the words of its headline.
import { brokenFiles, countPassedTests, failingTests, isFailing, type CopyRun } from '../../run/copy-run';
import { leavesOutLinters } from '../suites/linters';
import type { Basis } from '../verdict';
import type { RanCandidate } from './candidate';
import { isDiagnostic } from './failure-order';
import { count } from './wording';

const untested = 'No test checks the result.';

const nowPass = (amount: number): string => `${count(amount, 'failing test')} now ${amount === 1 ? 'passes' : 'pass'}`;

/** A file that did not load has one result for all of its tests, and each of them counts. */
export function countFixedTests(before: CopyRun, after: CopyRun): number {
  const broken = brokenFiles(before);
  return [...after.tests].filter(([id, { file, status }]) => {
    const old = before.tests.get(id);
    return status === 'passed' && (old ? isFailing(old) : broken.includes(file) || broken.includes(''));
  }).length;
}

function describeGain({ goal, reproduction: { hang, symptoms, run } }: RanCandidate): string {
  const failure = symptoms.failures.at(-1);
  if (goal.profile) return goal.profile.kind === 'cpu' ? 'The code is faster' : 'Memory grows less';
  if (hang) return 'The hang is gone';
  if (run.words) return run.words.success;
  if (!failure) return 'The command now succeeds';
  return isDiagnostic(failure) || run.exitCode === 0 ? 'The error is gone' : 'The crash is gone';
}

function basisOfGain(candidate: RanCandidate, fixedInSuites: number): Basis {
  const { goal, reproduction, passes, after } = candidate;
  const { symptoms, hang, run: before } = reproduction;
  const byTests = (summary: string): Basis => ({ proof: 'tests', summary: `${summary}.` });
  if (passes.fixed.length > 0) return byTests(nowPass(Math.max(countFixedTests(before, after), 1)));
  // A runner that gives no report still names the tests that fail.
  const printed = new Set(symptoms.failures.flatMap(({ test }) => test ?? []));
  if (printed.size > 0) return byTests(nowPass(printed.size));
  const gain = describeGain(candidate);
  if (fixedInSuites > 0) return byTests(`${gain}, and ${nowPass(fixedInSuites)}`);
  const passed = countPassedTests(after);
  if (passed > 0 && (hang || goal.profile || before.tests.size === 0))
    return byTests(`${gain}, and ${count(passed, 'test')} ${passed === 1 ? 'passes' : 'pass'}`);
  const isAssertion = /Assertion/.test(symptoms.failures.at(-1)?.type ?? '');
  return { proof: 'run', summary: `${isAssertion ? 'The assertion that failed now passes' : gain}. ${untested}` };
}

/** For a patch under which the command passes. `fixedInSuites` counts the project's other tests that it has fixed. */
export function basisOf(candidate: RanCandidate, fixedInSuites = 0): Basis {
  const { proof, summary } = basisOfGain(candidate, fixedInSuites);
  const failing = failingTests(candidate.after).length;
  const others = `${count(failing, 'other test')} in the command still ${failing === 1 ? 'fails' : 'fail'}.`;
  const linter = leavesOutLinters(candidate.runner, candidate.reproduction.spec);
  const caveats = [
    failing > 0 && others,
    linter && "The command's linter fails without the fix too, and was left out.",
  ];
  return { proof, summary: [summary, ...caveats].filter(Boolean).join(' ') };
}
