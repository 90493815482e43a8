import type { Failure } from '../../failures/failure';
import { combinePatches, reversePatch } from '../../patch/changes';
import { splitLines } from '../../patch/lines';
import type { Patch } from '../../patch/patch';
import { rebasePatch } from '../../patch/rebase';
import { pathsOf, type CopyRunner } from '../../run/copy-runner';
import { assertExpected, orNothing } from '../../system/errors';
import { changedPaths, changesBetween, commitsOf, committedFiles, type Commit } from '../../system/git';
import { limits } from '../../system/limits';
import type { Reproduction } from '../checks/baseline';
import { usesChance } from '../checks/chance';
import { patchOf, splitPatch, type PatchPiece } from '../checks/patch-pieces';
import { count } from '../checks/wording';
import { findBoundary, narrow } from './search';
import { OutOfTime, Versions, type ProjectVersion } from './versions';

/** The change before which the command passed, and after which it fails as it does today. */
export interface BreakingChange {
  /** Null for work that is not committed. */
  readonly commit: Commit | null;
  /** The hunks that matter, as they were made. They may hold secrets. */
  readonly hunks: Patch;
  /** All that the change did to their files. */
  readonly whole: Patch;
  /** Takes them out of today's files. It is absent unless the command then passes. */
  readonly undo?: Patch;
}

export interface Bisection {
  readonly change?: BreakingChange;
  /** Set when the search was not made, or not finished, for lack of permission: about how long it would take. */
  readonly neededSeconds?: number;
}

export interface BisectRequest {
  readonly runner: CopyRunner;
  readonly reproduction: Reproduction;
  readonly failure: Failure;
  /** The user has asked for the search, so it may take as long as it needs. */
  readonly isAsked: boolean;
  readonly report: (message: string) => void;
}

/** Two versions with no runnable one between them. `from` and `to` are their commits; the working tree has none. */
interface VersionGap {
  readonly passing: ProjectVersion;
  readonly failing: ProjectVersion;
  readonly from: Commit;
  readonly to: Commit | undefined;
}

const workingTree: ProjectVersion = { patch: { changes: [] }, status: 'fails' };
const runsNeeded = { uncommitted: 4, recent: 8 };
const mostNarrowingRuns = 40;
const mostPaths = 50;

/** Runs the failing command back through the history, on the copy. Outside a repository it finds nothing. */
export async function findBreakingChange(request: BisectRequest, signal: AbortSignal): Promise<Bisection> {
  const { runner, reproduction, failure, isAsked } = request;
  // One run says nothing of a failure that comes and goes.
  if (runner.isRunSparingly || reproduction.runs.length > 1) return {};
  const commits = await orNothing(commitsOf(runner.project.root, ['.'], limits.bisectCommits));
  if (!commits?.length) return {};
  const runs = runsNeeded.uncommitted + 2 * Math.log2(commits.length + 1);
  const offer = { neededSeconds: Math.ceil((runs * reproduction.run.durationMs) / 1000) };
  const deadline = isAsked ? Infinity : performance.now() + limits.unaskedBisectMs;
  const versions = new Versions(runner, reproduction, failure, deadline, signal);
  // The permission for a real database was given to today's tests, and not to last month's.
  if ((runner.permissions.touchesReal && !isAsked) || !versions.hasTimeFor(runsNeeded.uncommitted)) return offer;
  try {
    const span = await findSpan(request, versions, commits);
    return span && (await isSteady(request, versions, span)) ? { change: await explain(request, versions, span) } : {};
  } catch (error) {
    if (error instanceof OutOfTime) return offer;
    assertExpected(error, signal);
    return {};
  }
}

async function findSpan(
  { runner: { project }, report }: BisectRequest,
  versions: Versions,
  commits: readonly Commit[],
): Promise<VersionGap | undefined> {
  const tracked = await committedFiles(project.root);
  const changed = [...(await changedPaths(project.root)), ...project.overlay.keys()];
  const untracked = new Set(changed.filter((file) => !tracked.has(file)));
  const tried = new Map([[0, workingTree]]);
  const versionAt = async (place: number): Promise<ProjectVersion> => {
    const known = tried.get(place);
    const commit = commits[place - 1];
    if (known || !commit) return known ?? workingTree;
    const age = place === 1 ? 'the last commit' : `${count(place - 1, 'commit')} back`;
    if (place > 1 || changed.length > 0) report(`Looking for what changed: trying ${age}`);
    // As with a checkout, untracked files stay: the program may need them.
    const version = await versions.at(commit.hash, (file) => untracked.has(file));
    tried.set(place, version);
    return version;
  };

  const [head] = commits;
  const atHead = await versionAt(1);
  if (head && atHead.status !== 'passes' && untracked.size > 0) {
    const bare = await versions.at(head.hash, () => false);
    if (bare.status === 'passes') return { passing: bare, failing: workingTree, from: head, to: undefined };
  }
  if (atHead.status !== 'passes' && !versions.hasTimeFor(Math.min(commits.length - 1, runsNeeded.recent)))
    throw new OutOfTime();
  const boundary = await findBoundary(commits.length + 1, async (place) => (await versionAt(place)).status);
  const from = boundary && commits[boundary.passes - 1];
  if (!from) return undefined;
  const [passing, failing] = [await versionAt(boundary.passes), await versionAt(boundary.fails)];
  return { passing, failing, from, to: commits[boundary.fails - 1] };
}

/** A failure that comes by chance would blame any commit, so both sides run again. */
async function isSteady(
  { runner, reproduction }: BisectRequest,
  versions: Versions,
  span: VersionGap,
): Promise<boolean> {
  const rounds = (await usesChance(runner, reproduction.run)) ? 4 : 1;
  for (let round = 0; round < rounds && (round === 0 || versions.hasTimeFor(runsNeeded.recent)); round++) {
    for (const { patch, status } of [span.failing, span.passing])
      if ((await versions.run(patch)) !== status) return false;
  }
  return true;
}

async function explain(
  { runner, report }: BisectRequest,
  versions: Versions,
  span: VersionGap,
): Promise<BreakingChange> {
  const { project } = runner;
  const passes = (patch: Patch): Promise<boolean> =>
    versions.run(patch).then(
      (status) => status === 'passes',
      (error: unknown) => {
        if (error instanceof OutOfTime) return false;
        throw error;
      },
    );
  const all = splitPatch(combinePatches(reversePatch(span.failing.patch), span.passing.patch));
  if (all.length > 1) report(`Looking for what changed: narrowing down ${all.length} edits`);
  let runs = 0;
  const pieces = await narrow(
    all,
    (part) => passes(combinePatches(span.failing.patch, patchOf(part))),
    () => runs++ >= mostNarrowingRuns || !versions.hasTimeFor(2),
  );
  const undoThen = patchOf(pieces);
  const undo = (await orNothing(rebasePatch(project, undoThen)))?.patch;
  const isUndone = undo && undo.changes.length > 0 && (await passes(undo));
  return {
    commit: await authorOf(project.root, span, pieces),
    hunks: reversePatch(undoThen),
    whole: reversePatch({ changes: [...new Set(pieces.map(({ change }) => change))] }),
    ...(isUndone && { undo }),
  };
}

/** The span may hold commits that could not run, or a whole merged branch. The one that made the hunks is named. */
async function authorOf(root: string, { from, to }: VersionGap, undone: readonly PatchPiece[]): Promise<Commit | null> {
  const made = undone
    .flatMap(({ change, from: start, to: end, lines }) => [
      ...splitLines(change.before ?? '')
        .slice(start, end)
        .map((line) => `+${line.trimEnd()}`),
      ...lines.map((line) => `-${line.trimEnd()}`),
    ])
    .filter((line) => line.length > 1);
  const paths = pathsOf(patchOf(undone)).slice(0, mostPaths);
  let [best, most] = [to ?? null, to ? 0 : made.length / 2];
  for (const { commit, lines } of await changesBetween(root, [from.hash, to?.hash ?? 'HEAD'], paths)) {
    const own = new Set(lines.map((line) => line.trimEnd()));
    const shared = made.filter((line) => own.has(line)).length;
    if (shared > most) [best, most] = [commit, shared];
  }
  return best;
}
