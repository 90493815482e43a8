import { causeKey, sameFailure, sameMessage } from '../../failures';
import type { Failure } from '../../failures/failure';
import { failingTests, hasFailed, type CopyRun } from '../../run/copy-run';

/** What a patch has to fix, as the unpatched copy showed it. */
export interface Symptoms {
  /** Empty when only the status or a test report told of the failure. */
  readonly failures: readonly Failure[];
  /** The ids of its tests. */
  readonly tests: readonly string[];
  /** False when nobody said which failure is meant, so that fixing any one cause of failing tests will do. */
  readonly named: boolean;
}

const wordsOf = (text: string): Set<string> => new Set(text.match(/[\p{L}\p{N}_]+/gu));

/** The failing tests that a printed failure belongs to. Runners print names in other forms than they report them. */
export function testsOf(failure: Failure, run: CopyRun): string[] {
  const printed = wordsOf(failure.test ?? '');
  const scores = failingTests(run).map((id) => {
    const { file = '', name = '' } = run.tests.get(id) ?? {};
    const isInFile =
      file !== '' &&
      [failure.test, ...failure.frames.map((frame) => frame.file)].some((text) =>
        text?.replaceAll('\\', '/').includes(file),
      );
    if (name === '') return { id, score: isInFile ? 0.001 : 0 };
    const leaf = name.split(/ > |::/).at(-1) ?? '';
    // unittest joins its names with dots, which other runners allow within a title.
    const leafWords = [...wordsOf(/^[\w.]+$/.test(leaf) ? (leaf.split('.').at(-1) ?? '') : leaf)];
    if (printed.size === 0 || !leafWords.every((word) => printed.has(word))) return { id, score: 0 };
    const words = wordsOf(name);
    const shared = [...words].filter((word) => printed.has(word)).length;
    const likeness = shared / (words.size + printed.size - shared);
    return { id, score: likeness + (isInFile ? 0.01 : 0) + (failure.test?.includes(leaf) ? 0.01 : 0) };
  });
  const best = scores.reduce((most, { score }) => Math.max(most, score), 0);
  return scores.filter(({ score }) => score > 0 && score === best).map(({ id }) => id);
}

/** A failure in the user's own words has nothing to compare: whatever the command shows stands for it. */
function isDescription(failure: Failure): boolean {
  return failure.type === null && failure.frames.length === 0 && !failure.location && !failure.test;
}

function matches(given: Failure, printed: Failure): boolean {
  const isBareErrorLine = given.frames.length === 0 && given.type !== null;
  if (!isBareErrorLine) return sameFailure(given, printed);
  return given.type?.split('.').at(-1) === printed.type?.split('.').at(-1);
}

/** Undefined when the run does not fail, or not in the way that `given` did. */
export function findSymptoms(given: Failure | null, run: CopyRun): Symptoms | undefined {
  const failing = failingTests(run);
  if (given === null || isDescription(given)) {
    if (!hasFailed(run)) return undefined;
    // The last failure stopped the program. Earlier ones were survived, unless all of them were.
    const isLastOnly = run.exitCode !== 0 && failing.length === 0;
    return { failures: isLastOnly ? run.failures.slice(-1) : run.failures, tests: failing, named: false };
  }
  const alike = run.failures.filter((printed) => matches(given, printed));
  const ofItsTest = alike.filter((printed) => given.test !== undefined && printed.test === given.test);
  const exact = alike.filter((printed) => sameMessage(given, printed));
  const found = [ofItsTest, exact, alike].find((choice) => choice.length > 0) ?? [];
  if (found.length === 0) {
    // A runner told to print no tracebacks still reports the test.
    const tests = run.failures.length === 0 ? testsOf(given, run) : [];
    return tests.length > 0 ? { failures: [], tests, named: true } : undefined;
  }
  const causes = new Set(found.map(causeKey));
  const failures = run.failures.filter((printed) => causes.has(causeKey(printed)));
  const tests = [...new Set(failures.flatMap((failure) => testsOf(failure, run)))];
  return { failures, tests: tests.length > 0 ? tests : failing, named: true };
}
