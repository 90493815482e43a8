import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Patch } from '../../patch/patch';
import { grammarFor } from '../../system/syntax';
import { pathsOf, type Stage } from '../trial/stage';
import { failingTests, type Trial } from '../trial/trial';
import type { Check } from '../verdict';
import type { Comparison } from './passes';
import { list } from './wording';

/** No language, data format or shell accepts this. */
const brokenText = Buffer.concat([
  Buffer.from(')]}>"\' tracefix broke this file on purpose {[(\n'),
  Buffer.of(0xff, 0x0a),
]);
const generatedMark = /^\/\/# sourceMappingURL=|^.{0,10}(Code generated .* DO NOT EDIT|@generated\b)/m;

function check(status: Check['status'], detail: string): Check {
  return { name: 'ran-the-patch', status, detail };
}

/** The changed files that a run took from the user's own folder. */
export function originalsUsed(patch: Patch, trial: Trial): string[] {
  return pathsOf(patch).filter((file) => trial.originals.has(file));
}

/** What the probes alone can say. Undefined when they saw none of the patched files. */
export function observePatchUse(patch: Patch, after: Trial): Check | undefined {
  const originals = originalsUsed(patch, after);
  if (originals.length > 0) return check('doubt', `The run used your own ${list(originals)}, not the patched copy.`);
  const written = patch.changes.filter((change) => change.after !== null);
  // A linter opens code without running it, so only data counts as used when it is opened.
  const used = written.filter(
    ({ path: file }) => after.loaded.has(file) || (after.read.has(file) && !grammarFor(file)),
  );
  if (used.length === 0) return undefined;
  const names = used.map((change) => change.path);
  if (used.every((change) => generatedMark.test(change.before ?? ''))) {
    return check('doubt', `Only ${list(names)} was used, which is build output: the next build will undo the patch.`);
  }
  const unseen = written.filter((change) => !used.includes(change)).map((change) => change.path);
  const interpreter = after.interpreter ?? 'The command';
  return check(
    'passed',
    `${interpreter} loaded the copy's ${list(names)}.${unseen.length > 0 ? ` Not seen in use: ${list(unseen)}.` : ''}`,
  );
}

/** The third check. Where the probes saw nothing, a control run with the patched files spoilt must go wrong. */
export async function judgeRanThePatch(
  stage: Stage,
  patch: Patch,
  comparison: Comparison,
  signal: AbortSignal,
): Promise<Check> {
  const { after, reproduction } = comparison;
  const observed = observePatchUse(patch, after);
  if (observed) return observed;

  const removed = patch.changes.flatMap((change) => change.renamedFrom ?? (change.after === null ? change.path : []));
  const wasInUse = removed.filter((file) => reproduction.trial.loaded.has(file));
  const written = patch.changes.filter((change) => change.after !== null).map((change) => change.path);
  if (wasInUse.length > 0 || (written.length === 0 && removed.length > 0)) {
    return check(
      'passed',
      `The copy fails with ${list(wasInUse.length > 0 ? wasInUse : removed)}, and the patched run was without it.`,
    );
  }

  const spoilers = [
    { word: 'broken', spoil: (file: string) => writeFile(file, brokenText) },
    // A lenient reader of data may put up with anything but a missing file.
    { word: 'removed', spoil: (file: string) => rm(file) },
  ];
  for (const { word, spoil } of spoilers) {
    const tamper = async (root: string): Promise<void> => {
      for (const file of written) await spoil(path.join(root, file));
    };
    const control = await stage.run({ ...reproduction.plan, patch, tamper }, signal);
    const wentWrong =
      control.exitCode !== after.exitCode ||
      control.failures.length > after.failures.length ||
      failingTests(control).join() !== failingTests(after).join();
    if (control.timedOut) break;
    if (wentWrong)
      return check(
        'passed',
        `A control run with the copy's ${list(written)} ${word} on purpose failed, so the copy is what ran.`,
      );
  }
  return check(
    'doubt',
    `Nothing shows that the command uses ${list(written)}: it ends the same with that broken or removed.`,
  );
}
