// A patched source that reaches the command through built output is judged with its build in front of every run.
import { sameFailure } from '../../failures';
import { failingTests, type CopyRun } from '../../run/copy-run';
import { withFindings } from '../conclusion';
import { findBuild, loadedAsOutput } from '../suites/builds';
import { findCheck, neverRan, type Check, type Verdict } from '../verdict';
import { found, type Candidate, type RanCandidate } from './candidate';
import { essentialFiles } from './ran-the-patch';
import { list } from './wording';

/** The patched files that a build may bring into the run. */
function unbuiltSources(ran: RanCandidate, verdict: Verdict): string[] {
  const files = essentialFiles(ran.patch);
  if (neverRan(verdict)) return files;
  // Some of the patch ran. With none of it seen, that can only have been through a build of the command's own.
  if (!files.some((file) => ran.after.loaded.has(file))) return [];
  return [...new Set([ran.after, ...ran.suiteRuns].flatMap((run) => loadedAsOutput(files, run)))];
}

/** A build that fails, or one of sources that have moved on, shows some other failure. */
function failsAlike(old: CopyRun, built: CopyRun): boolean {
  const [tests, failure] = [failingTests(old), old.failures.at(-1)];
  if (tests.length > 0) return failingTests(built).some((id) => tests.includes(id));
  if (failure) return built.failures.some((other) => sameFailure(failure, other));
  return built.failures.length === 0 && built.exitCode === old.exitCode;
}

/** The verdict with the patched sources built, or `verdict` itself where no build is called for. */
export async function judgeBuilt(
  ran: RanCandidate,
  verdict: Verdict,
  runChecks: (candidate: Candidate, reproduced: Check) => Promise<Verdict>,
): Promise<Verdict> {
  const { runner, after, reproduction } = ran;
  const sources = runner.recipe.prepare ? [] : unbuiltSources(ran, verdict);
  const build = sources.length > 0 && (await findBuild(runner, sources, after));
  if (!build) return verdict;
  const notRun = (why: string): Verdict => {
    const detail = `The patch to ${list(sources)} did not reach the run, and may need ${build.name}. ${why}`;
    return withFindings(verdict, found('ran-the-patch', 'failed', detail));
  };
  if (runner.isRunSparingly)
    return notRun(
      'The command reaches your real servers or files, so it was not run again. Give a command that builds first.',
    );

  ran.report(`Building the copy with ${build.name}`);
  const { baseline, candidate } = await ran.withBuild({ command: build.command, cwd: build.cwd });
  if (!candidate || !failsAlike(reproduction.run, candidate.reproduction.run)) {
    const unproved = notRun(`After that build, your failure does not show without the patch. ${baseline.check.detail}`);
    return withFindings(unproved, { blocked: baseline.check.needs });
  }
  const built = await runChecks(candidate, baseline.check);
  const used = findCheck(built, 'ran-the-patch');
  if (used?.status !== 'passed') return built;
  return withFindings(built, found(used.name, used.status, `The copy was built with ${build.name}. ${used.detail}`));
}
