import { Codebase } from '../context/code/codebase';
import { findDeprecation } from '../context/libraries/deprecation';
import { findLibraryUses } from '../context/libraries/library-calls';
import { placeFrames } from '../context/selection/place-frames';
import type { Patch } from '../patch';
import { sourcePath } from '../patch/changes';
import { formatReadableDiff } from '../patch/format-diff';
import { describeIntroduction, nothingPasses, type IntroducedBy, type PackageChange } from '../protocol/what-changed';
import { orNothing } from '../system/errors';
import type { Commit } from '../system/git';
import type { Redactor } from '../system/redaction';
import { countRedactionMarkers } from '../system/secrets/marker';
import { findBreakingChange, type BreakingChange } from '../verify/bisect/find-change';
import { findVersionChange } from '../verify/bisect/package-changes';
import type { ChangeFindings, Repair } from './repair';

const longestDiff = 20_000;

/** Looks in the history for the cause of the first failure. What cannot be learnt is left out. */
export async function findWhatChanged(repair: Repair): Promise<ChangeFindings> {
  const { request, context, goal, state } = repair;
  const { report, signal, ports } = context;
  if (request.introducedBy) return { told: { introducedBy: request.introducedBy } };
  // A repository's config can name programs for git to run.
  if (ports.isUntrusted || request.bisect === false || goal.profile) return { told: {} };
  const asked = { failure: state.failure, isAsked: request.bisect === true, report };
  const search = await repair.onCopy(
    async (runner, { reproduction }, either) =>
      reproduction && (await findBreakingChange({ runner, reproduction, ...asked }, either)),
  );
  if (search?.change) return describeChange(search.change, repair);
  if (request.bisect) report(nothingPasses);
  const packageChanges = await orNothing(findPackageChanges(repair), signal);
  return { told: { bisectSeconds: search?.neededSeconds, ...(packageChanges?.length && { packageChanges }) } };
}

function originOf(commit: Commit | null, redactor: Redactor): Pick<IntroducedBy, 'commit' | 'subject'> {
  return { commit: commit?.hash ?? null, subject: commit ? redactor.redact(commit.subject) : 'Uncommitted changes' };
}

async function describeChange(change: BreakingChange, { context, state }: Repair): Promise<ChangeFindings> {
  const { commit, hunks, whole, undo } = change;
  const diff = await redactHunks(hunks, context.redactor, state.failure.message);
  const introducedBy: IntroducedBy = {
    ...originOf(commit, context.redactor),
    files: hunks.changes.map(({ path }) => path),
    diff: firstHunks(diff),
  };
  context.report(describeIntroduction(introducedBy));
  // A secret that the change took out must not come back in a patch, which an agent or a log may be shown.
  const restoresSecret = diff.split('\n').some((line) => line.startsWith('-') && countRedactionMarkers(line) > 0);
  // A label is Markdown, so it leaves out the commit's subject.
  const label = `Undo this part of ${commit ? `commit ${commit.hash.slice(0, 7)}` : 'your uncommitted changes'}`;
  return { told: { introducedBy }, brokenBy: whole, ...(undo && !restoresSecret && { undo: { label, patch: undo } }) };
}

/** A long diff is cut between hunks, so that what is left can still be parsed. */
function firstHunks(diff: string): string {
  if (diff.length <= longestDiff) return diff;
  const ends = [...diff.slice(0, longestDiff).matchAll(/(?<!^\+\+\+ .*\n)^(?:@@ |diff --git )/gm)];
  return diff.slice(0, ends.at(-1)?.index);
}

/** Both sides are old code, so each is redacted whole. */
async function redactHunks({ changes }: Patch, redactor: Redactor, message: string): Promise<string> {
  const redacted = [];
  for (const change of changes) {
    const before = change.before && (await redactor.redactFile(sourcePath(change), change.before, message));
    const after = change.after && (await redactor.redactFile(change.path, change.after, message));
    redacted.push({ ...change, before, after });
  }
  return formatReadableDiff({ changes: redacted });
}

async function findPackageChanges(repair: Repair): Promise<PackageChange[]> {
  const { request, context, state } = repair;
  const { failure } = state;
  const codebase = new Codebase(request.project, context.signal);
  const [spot] = (await placeFrames(codebase, failure, request.cwd ?? request.recipe?.cwd, request.place)).spots;
  if (!spot) return [];
  const quoted = [...failure.message.slice(0, 500).matchAll(/['"`]([\p{L}_$][\w$]+)['"`]/gu)].map(
    ([, name = '']) => name,
  );
  const interpreter = (await repair.verifier.reproduce(repair.goal, context.signal)).run?.interpreter;
  const changes: PackageChange[] = [];
  for (const { installed, packages, called } of await findLibraryUses(codebase, failure, spot, interpreter)) {
    const found = await findVersionChange(request.project.root, packages, installed.name, spot.path);
    if (!found) continue;
    const { commit, ...versions } = found;
    const names = [...quoted, called ?? ''].filter((name) => name && !installed.home.endsWith(name));
    const deprecation = await findDeprecation(installed.home, packages, [...new Set(names)]);
    changes.push({
      package: installed.name,
      ...versions,
      installed: installed.version ?? null,
      ...originOf(commit, context.redactor),
      deprecation: deprecation ? context.redactor.redact(deprecation) : null,
    });
  }
  return changes;
}
