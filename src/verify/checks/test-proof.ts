// A model writes a regression test after it has seen its own fix, so the test is held to more than a user's command is.
import path from 'node:path';
import { headline, sameFailure, sameMessage, type Failure, type Frame } from '../../failures';
import { conclude } from '../conclusion';
import type { Check, Verdict } from '../verdict';

/** What a test raises when it uses a name or a signature that only the fix brings. */
const misuse = /^(?:Import|ModuleNotFound|Attribute|Name|Type|Reference|Syntax|Indentation)Error$/;

const isOnlyWords = ({ type, frames }: Failure): boolean => type === null && frames.length === 0;
const crashSite = ({ frames }: Failure): Frame | undefined => frames.findLast(({ library }) => !library);

/** One function can fail with one type of error in several places. */
function isAtSameStatement(given: Failure, printed: Failure): boolean {
  const [theirs, ours] = [crashSite(given), crashSite(printed)];
  if (!theirs || !ours || theirs.line === ours.line) return true;
  return theirs.source && ours.source ? theirs.source.trim() === ours.source.trim() : sameMessage(given, printed);
}

/** Why a test that failed without the fix still does not show `failure`. With null, any fault of the project will do. */
function whyNotShown(failure: Failure | null, printed: readonly Failure[], testPath: string): string | undefined {
  const [first] = printed;
  if (!first) return undefined;
  const isTestsOwn = ({ location }: Failure): boolean =>
    !location || path.win32.basename(location.file) === path.posix.basename(testPath);
  const shows = (each: Failure): boolean => {
    if (!failure || isOnlyWords(failure)) return !(isTestsOwn(each) && misuse.test(each.type ?? ''));
    if (failure.frames.length > 0) return sameFailure(failure, each) && isAtSameStatement(failure, each);
    return sameMessage(failure, each) && !isTestsOwn(each);
  };
  if (printed.some(shows)) return undefined;
  const line = first.location ? ` at ${path.win32.basename(first.location.file)}:${first.location.line}` : '';
  return `Without the fix, the test fails in another way: ${headline(first)}${line}.`;
}

function overruled(verdict: Verdict, check: Check): Verdict {
  return { ...verdict, ...conclude(verdict.checks.map((old) => (old.name === check.name ? check : old))) };
}

/** The verdict of a run whose command was the test, less whatever that test cannot prove. */
export function heldToTest(verdict: Verdict, failure: Failure | null, testPath: string): Verdict {
  if (verdict.checks[0]?.status !== 'passed') return verdict;
  const detail = whyNotShown(failure, verdict.before?.failures ?? [], testPath);
  if (detail) {
    const checks = verdict.checks.with(0, { name: 'reproduced', status: 'failed', detail });
    return { ...verdict, outcome: 'unverified', reason: detail, checks, laterFailure: undefined };
  }
  if (verdict.outcome !== 'verified') return verdict;
  if (verdict.after?.exitCode !== 0) {
    return overruled(verdict, {
      name: 'passes',
      status: 'failed',
      detail: `Patched, part of ${testPath} still fails.`,
    });
  }
  if (!failure || !isOnlyWords(failure)) return verdict;
  return overruled(verdict, {
    name: 'reproduced',
    status: 'doubt',
    detail: `${testPath} fails without the fix and passes with it, but only you can say that it tests what you meant. Read it.`,
  });
}
