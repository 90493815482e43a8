// The project's own type checks, with and without the patch. Only an error that the patch brings counts against it.
import path from 'node:path';
import { cleanText } from '../../failures';
import { reportOf, type CopyRun } from '../../run/copy-run';
import { pathsOf } from '../../run/copy-runner';
import { describeAccess } from '../../system/access';
import { orNothing } from '../../system/errors';
import { pathWithin } from '../../system/project';
import { clip } from '../../system/text';
import { findCheckers, type Checker } from '../suites/checkers';
import { specOf } from '../suites/suite';
import { findCheck, hasPassed, type Check } from '../verdict';
import { runUnpatched, type CheckStep, type RanCandidate } from './candidate';
import { count, describeTimeout, inFolder, lastLine } from './wording';

interface CheckerError {
  readonly message: string;
  readonly code?: string;
  /** Its file is a project path. */
  readonly place?: { readonly file: string; readonly line: number };
}

interface CheckerRun {
  readonly run: CopyRun;
  readonly errors: readonly CheckerError[];
}

/** `skipped`: the checker could not be run here. That is said, and is no doubt about the patch. */
interface CheckerResult extends Pick<Check, 'status' | 'detail'> {
  readonly after?: CopyRun;
}

function readErrors({ error, cwd }: Checker, output: string, root: string): CheckerError[] {
  return cleanText(output)
    .split('\n')
    .flatMap((text) => {
      const { file, line, message, code } = error.exec(text.slice(0, 2000).trimEnd())?.groups ?? {};
      const place = file && { file: pathWithin(root, path.resolve(cwd, file)) ?? file, line: Number(line) };
      return message ? [{ message, code, ...(place && { place }) }] : [];
    });
}

async function runChecker(checker: Checker, candidate: RanCandidate, side: 'before' | 'after'): Promise<CheckerRun> {
  const { runner, patch, signal } = candidate;
  // One that only reads code may be a program that had to be allowed. One that runs it gets nothing real.
  const spec = { ...specOf(runner, checker), isDecisive: !checker.runsProject };
  const run = await (side === 'before' ? runUnpatched(candidate, spec) : runner.run({ ...spec, patch }, signal));
  return { run, errors: readErrors(checker, run.output, runner.project.root) };
}

/** An old error excuses one new one: with the same words in its file, or of the same kind on its line. */
function newErrors(before: CheckerRun, after: CheckerRun, { lines, patch }: RanCandidate): CheckerError[] {
  const keyOf = ({ place, message }: CheckerError): string => {
    const file = patch.changes.find(({ renamedFrom }) => place && renamedFrom === place.file)?.path ?? place?.file;
    return `${file} ${message.replace(/\bline \d+/g, '')}`;
  };
  const unused = new Map<string, CheckerError[]>();
  for (const old of before.errors) unused.set(keyOf(old), [...(unused.get(keyOf(old)) ?? []), old]);
  const fresh = after.errors.filter((error) => !unused.get(keyOf(error))?.pop());
  const gone = [...unused.values()].flat();
  return fresh.filter(({ code, place }) => {
    const at = gone.findIndex(
      (old) => code && old.code === code && old.place && place && lines.distance(old.place, place) === 0,
    );
    if (at >= 0) gone.splice(at, 1);
    return at < 0;
  });
}

function describeErrors([first, ...others]: readonly CheckerError[]): string {
  const place = first?.place ? ` at ${first.place.file}:${first.place.line}` : '';
  const amount = others.length > 0 ? `${others.length + 1} new errors, the first` : 'a new error';
  return `${amount}${place}: ${clip(first?.message.replace(/ +/g, ' ') ?? '', 300).replace(/\.?$/, '.')}`;
}

/** For a checker that fails on both sides and names no error. */
function explainNoResult(name: string, { blocked, exitCode, output }: CopyRun): CheckerResult {
  const isMissing = exitCode === 127 || /is not recognized as/.test(output);
  const why = isMissing ? 'it is not installed' : 'it does not start with or without the patch';
  const refused = blocked.map(describeAccess).join(' and ');
  const reason = refused ? `it ${refused}, which is not allowed` : why;
  return { status: 'skipped', detail: `${name} was left out: ${reason}.` };
}

function compare(
  checker: Checker,
  name: string,
  before: CheckerRun,
  after: CheckerRun,
  candidate: RanCandidate,
): CheckerResult {
  const fresh = newErrors(before, after, candidate);
  const found = (status: Check['status'], what: string): CheckerResult => ({
    status,
    detail: `With the patch, ${name} ${what}`,
    after: after.run,
  });
  const sawEverything =
    before.run.exitCode === 0 || (before.errors.length > 0 && !checker.stoppedEarly.test(before.run.output));
  if (sawEverything && fresh.length > 0) return found('failed', `reports ${describeErrors(fresh)}`);
  if (after.errors.length === 0) {
    if (!sawEverything || after.run.blocked.length > 0) return explainNoResult(name, after.run);
    return found('failed', `stops with "${lastLine(after.run) ?? ''}". It did not before.`);
  }
  // The errors elsewhere may have lain behind the one that stopped it.
  const written = fresh.filter(({ place }) => place && candidate.lines.isWritten(place));
  if (written.length > 0) return found('doubt', `reports ${describeErrors(written)}`);
  const errors = count(after.errors.length, 'error');
  const whose = sawEverything ? 'that it reported before' : 'outside the patch, and could not finish without it';
  return { status: 'passed', detail: `${name} reports ${errors} ${whose}.` };
}

/** Deleting a model's new field stops the crash as surely as the missing migration would. */
async function findUndone(
  checker: Checker,
  after: CheckerRun,
  candidate: RanCandidate,
): Promise<CheckerResult | undefined> {
  const { changes } = candidate.patch;
  const mayUndo =
    changes.some(({ before }) => before?.includes('models')) && changes.every(({ before }) => before !== null);
  if (!checker.wantsNewFile || !mayUndo || checker.stoppedEarly.test(after.run.output)) return undefined;
  const { errors } = await runChecker(checker, candidate, 'before');
  const isGone = (message: string): boolean => !after.errors.some((error) => error.message === message);
  const undone = errors.find(({ message }) => checker.wantsNewFile?.test(message) && isGone(message));
  const detail = `A migration was missing ("${undone?.message}"). The patch adds none, and changes existing files to do without it.`;
  return undone && { status: 'doubt', detail };
}

async function judgeChecker(checker: Checker, candidate: RanCandidate): Promise<CheckerResult> {
  const name = checker.name + inFolder(candidate.project.root, checker.cwd);
  const tooSlow = (run: CopyRun): CheckerResult => ({ status: 'doubt', detail: `${name} ${describeTimeout(run)}` });
  candidate.report(`Running ${name}`);
  // The patched side goes first: when it is clean, the other has nothing to excuse.
  const after = await runChecker(checker, candidate, 'after');
  if (after.run.timedOut) return tooSlow(after.run);
  const undone = await findUndone(checker, after, candidate);
  if (undone) return undone;
  if (after.run.exitCode === 0) return { status: 'passed', detail: `${name} passes.` };
  const before = await orNothing(runChecker(checker, candidate, 'before'));
  if (!before) return explainNoResult(name, after.run);
  return before.run.timedOut ? tooSlow(before.run) : compare(checker, name, before, after, candidate);
}

/** Part of the fourth check. */
export const checkStatically: CheckStep = async (candidate, soFar) => {
  const { runner, patch, reproduction, signal } = candidate;
  const tests = findCheck(soFar, 'nothing-else-broke');
  if (!tests || tests.needs || tests.status === 'failed' || !hasPassed(soFar, 'passes')) return undefined;
  const findings: CheckerResult[] = [];
  for (const checker of await findCheckers(pathsOf(patch), { runner, run: reproduction.run, signal })) {
    const { status, detail, after } = await judgeChecker(checker, candidate);
    if (status === 'failed')
      return { checks: [{ name: tests.name, status, detail }], suiteAfter: after && reportOf(after) };
    findings.push({ status, detail });
  }
  if (findings.length === 0 || tests.status !== 'passed') return undefined;
  const doubt = findings.find(({ status }) => status === 'doubt');
  if (doubt) return { checks: [{ name: tests.name, ...doubt }] };
  const { nothingToCheck, ...check } = tests;
  const detail = [tests, ...findings].map((each) => each.detail).join(' ');
  const isEmpty = nothingToCheck && findings.every(({ status }) => status === 'skipped');
  return { checks: [{ ...check, detail, ...(isEmpty && { nothingToCheck }) }] };
};
