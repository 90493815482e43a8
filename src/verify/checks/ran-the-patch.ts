import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { Patch } from '../../patch/patch';
import { describeCommand } from '../../system/recipe';
import { grammarFor } from '../../languages/syntax';
import { isTestFile } from '../masking/file-roles';
import { overwrite } from '../../run/copy/copy-folders';
import { pathsOf } from '../../run/copy-runner';
import { failingTests, type CopyRun } from '../../run/copy-run';
import { findCheck, isCommandSound, type Check } from '../verdict';
import type { RanCandidate, CheckStep } from './candidate';
import { namesFile } from './patch-lines';
import { describeFailure, lastLine, list } from './wording';

/** No language, data format or shell accepts this. */
const brokenText = Buffer.concat([
  Buffer.from(')]}>"\' tracefix broke this file on purpose {[(\n'),
  Buffer.of(0xff, 0x0a),
]);
const isCompiled = /\.(java|kt|go|rs|cs|swift|c|cc|cpp|h)$/;
const generatedMark = /^\/\/# sourceMappingURL=|^.{0,10}(Code generated .* DO NOT EDIT|@generated\b)/m;

function check(status: Check['status'], detail: string): Check {
  return { name: 'ran-the-patch', status, detail };
}

/** The changed files that a run took from the user's own folder. */
export function originalsUsed(patch: Patch, run: CopyRun): string[] {
  return pathsOf(patch).filter((file) => run.originals.has(file));
}

/** The files that must be shown in use. A test or a document that comes with a fix says nothing of the fix. */
export function essentialFiles(patch: Patch): string[] {
  const written = patch.changes.filter((change) => change.after !== null).map((change) => change.path);
  const ownWork = written.filter((file) => !isTestFile(file) && !/\.(md|rst)$/i.test(file));
  return ownWork.length > 0 ? ownWork : written;
}

/** For a run that still fails in a file that it loaded, having loaded none of the patched ones. */
function explainUnused({ patch, after, project }: RanCandidate): string | undefined {
  const printed = after.failures.at(-1)?.location?.file;
  const failing = printed && [...after.loaded].find((file) => namesFile(project.root, printed, file));
  const unused = essentialFiles(patch).filter((file) => grammarFor(file));
  if (!failing || isTestFile(failing) || unused.length === 0) return undefined;
  return `The run loaded ${failing}, but not ${list(unused)}. If one is built from the other, give a command that builds first.`;
}

/** Whether nothing tells two runs apart, their timings aside. */
function endAlike(first: CopyRun, second: CopyRun): boolean {
  const ending = (run: CopyRun): string =>
    JSON.stringify([
      run.exitCode,
      run.timedOut,
      [...run.tests].map(([id, { status }]) => `${id} ${status}`).sort(),
      run.failures.length > 0 ? run.failures.map(describeFailure) : lastLine(run)?.replace(/[\d.]+/g, '#'),
    ]);
  return ending(first) === ending(second);
}

/** Runs the patched copy with the patched files spoilt, and gives the word for how, if that made a difference. */
async function findSpoilerThatShows(
  { runner, patch, reproduction, signal }: RanCandidate,
  shows: (control: CopyRun) => boolean,
): Promise<string | undefined> {
  const spoilers = [
    { word: 'broken', spoil: (file: string) => overwrite(file, brokenText) },
    // A lenient reader of data may put up with anything but a missing file.
    { word: 'removed', spoil: (file: string) => rm(file) },
  ];
  for (const { word, spoil } of spoilers) {
    const tamper = async (root: string): Promise<void> => {
      for (const file of essentialFiles(patch)) await spoil(path.join(root, file));
    };
    const control = await runner.run({ ...reproduction.spec, patch, tamper }, signal);
    if (shows(control)) return word;
    if (control.timedOut) break;
  }
  return undefined;
}

/** For a command that still fails. A patch that it never ran is not refuted by that. */
async function findNeverRan(candidate: RanCandidate, observed: Check | undefined): Promise<Check | undefined> {
  const { patch, after, reproduction, runner } = candidate;
  const neverRan = (why: string): Check => check('failed', `The changed code never ran. ${why}`);
  if (observed) return originalsUsed(patch, after).length > 0 ? neverRan(observed.detail) : undefined;
  const written = essentialFiles(patch);
  if (written.length === 0 || after.timedOut || !endAlike(reproduction.run, after)) return undefined;
  const unused = explainUnused(candidate);
  const hint = 'If it runs built output, give a command that builds first.';
  if (runner.isRunSparingly) {
    // No control run can tell whether a compiler read the file.
    const isUnsure = written.every(
      (file) => isCompiled.test(file) && !describeCommand(reproduction.spec.command).includes(file),
    );
    const unsure = `Nothing shows that the command uses ${list(written)}: it fails just as before. ${hint}`;
    return unused ? neverRan(unused) : isUnsure ? check('failed', unsure) : undefined;
  }
  candidate.report('Checking that the changed files ran');
  if (await findSpoilerThatShows(candidate, (control) => !endAlike(after, control))) return undefined;
  return neverRan(unused ?? `The command gives the same result even without ${list(written)}. ${hint}`);
}

/** What the probes alone can say. Undefined when they saw none of the patched files. */
function observePatchUse(patch: Patch, after: CopyRun): Check | undefined {
  const originals = originalsUsed(patch, after);
  if (originals.length > 0)
    return check('doubt', `The run used your own ${list(originals)}, not the copy that has the fix.`);
  const written = patch.changes.filter((change) => change.after !== null);
  // A linter opens code without running it, so only data counts as used when it is opened.
  const used = written.filter(
    ({ path: file }) => after.loaded.has(file) || (after.read.has(file) && !grammarFor(file)),
  );
  const names = used.map((change) => change.path);
  if (!essentialFiles(patch).some((file) => names.includes(file))) return undefined;
  if (used.every((change) => generatedMark.test(change.before ?? ''))) {
    return check('doubt', `Only ${list(names)} was used, which is build output: the next build will undo the patch.`);
  }
  const unseen = written.filter((change) => !used.includes(change)).map((change) => change.path);
  const caveat = unseen.length > 0 ? ` It was not seen to use ${list(unseen)}.` : '';
  return check('passed', `${after.interpreter ?? 'The command'} used the changed ${list(names)}.${caveat}`);
}

/** The third check. */
export const checkRanThePatch: CheckStep = async (candidate, soFar) => {
  const observed = observePatchUse(candidate.patch, candidate.after);
  if (!isCommandSound(soFar)) {
    const isFailing = findCheck(soFar, 'passes')?.status === 'failed';
    const found = (isFailing && (await findNeverRan(candidate, observed))) || observed;
    return found && { checks: [found] };
  }
  candidate.report('Checking that the changed files ran');
  return { checks: [observed ?? (await runControl(candidate))] };
};

/** Where the probes saw nothing, a control run with the patched files spoilt must go wrong. */
async function runControl(candidate: RanCandidate): Promise<Check> {
  const { runner, patch, after, reproduction } = candidate;
  const removed = patch.changes.flatMap((change) => change.renamedFrom ?? (change.after === null ? change.path : []));
  const wasInUse = removed.filter((file) => reproduction.run.loaded.has(file));
  const written = essentialFiles(patch);
  if (wasInUse.length > 0 || (written.length === 0 && removed.length > 0)) {
    const gone = list(wasInUse.length > 0 ? wasInUse : removed);
    return check('passed', `The command failed with ${gone} in place, and passes now that the fix removes it.`);
  }

  const unproved = (why: string): Check => check('doubt', `Nothing shows that the command uses ${list(written)}${why}`);
  if (runner.isRunSparingly) {
    // A command with real effects gets no control run. It is enough that it failed in a patched file, and now passes.
    const named = written.filter((file) => reproduction.run.output.includes(path.posix.basename(file)));
    return named.length > 0
      ? check('passed', `The command fails in ${list(named)} without the fix, and passes with it.`)
      : unproved('. It reaches your real servers or files, so it was not run again.');
  }
  const wentWrong = (control: CopyRun): boolean =>
    !control.timedOut &&
    (control.exitCode !== after.exitCode ||
      control.failures.length > after.failures.length ||
      failingTests(control).join() !== failingTests(after).join());
  const word = await findSpoilerThatShows(candidate, wentWrong);
  return word
    ? check('passed', `The command uses the changed ${list(written)}: it fails when that file is ${word}.`)
    : unproved(': the result is the same when that file is broken or removed.');
}
