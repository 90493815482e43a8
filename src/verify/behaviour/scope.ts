import type { Patch } from '../../patch/patch';
import type { RanCandidate } from '../checks/candidate';
import { namesFile, wordsIn } from '../checks/patch-lines';
import { isTestFile } from '../masking/file-roles';
import { textOf } from '../suites/suite';
import { editsOf, type Edit } from './edits';
import { canOutline, outlineOf, withMarks, type Outline, type Step, type Target } from './outline';

/** The marked files of one side of the patch. A step's number is its place in `steps`. */
export interface Side {
  readonly files: ReadonlyMap<string, string>;
  readonly steps: readonly Step[];
}

/** The code that is watched. Its outlines and targets are those of the patched files. */
export interface Scope {
  readonly outlines: readonly Outline[];
  readonly targets: ReadonlyMap<string, Target>;
  /** The ids of the functions that the patch changes, itself or through a constant, and of those that call them. */
  readonly changed: ReadonlySet<string>;
  readonly callers: ReadonlySet<string>;
  /** The unpatched source of each changed function. */
  readonly oldTexts: ReadonlyMap<string, string>;
  readonly edits: readonly Edit[];
  readonly before: Side;
  readonly after: Side;
}

const most = { filesRead: 300, files: 12, targets: 40 };
const isSource = (file: string): boolean => canOutline(file) && !isTestFile(file);
const mentions = (text: string, names: ReadonlySet<string>): boolean =>
  [...wordsIn(text)].some((word) => names.has(word));
export const holds = ({ file, firstLine, lastLine }: Target, step: Step): boolean =>
  step.file === file && step.firstLine >= firstLine && step.lastLine <= lastLine;

async function outlinesOf(patch: Patch, side: 'before' | 'after'): Promise<Outline[]> {
  const outlines = patch.changes.map(async ({ path, renamedFrom, [side]: text }) =>
    text !== null && !renamedFrom && isSource(path) ? outlineOf(path, text) : undefined,
  );
  return (await Promise.all(outlines)).filter((outline) => outline !== undefined);
}

function changedTargets(before: readonly Outline[], after: readonly Outline[]): Target[] {
  return after.flatMap(({ file, targets, constants }) => {
    const old = before.find((outline) => outline.file === file);
    const isNew = (each: { name: string; text: string }): boolean =>
      !old?.constants.some(({ name, text }) => name === each.name && text === each.text);
    const names = new Set(constants.filter(isNew).map(({ name }) => name));
    return targets.filter(
      ({ id, text }) => old?.targets.find((each) => each.id === id)?.text !== text || mentions(text, names),
    );
  });
}

/** The unpatched files of the run that failed, or that name a changed function. */
async function otherOutlines(candidate: RanCandidate, names: ReadonlySet<string>): Promise<Outline[]> {
  const { runner, patch, after, reproduction, project } = candidate;
  const frames = reproduction.symptoms.failures.flatMap((failure) => failure.frames.filter(({ library }) => !library));
  const files = [...new Set([...after.loaded, ...runner.copy.files])].filter(
    (file) => isSource(file) && runner.copy.contains(file) && !patch.changes.some(({ path }) => path === file),
  );
  const outlines: Outline[] = [];
  for (const file of files.slice(0, most.filesRead)) {
    const text = await textOf(runner, file);
    const isWanted = mentions(text, names) || frames.some((frame) => namesFile(project.root, frame.file, file));
    const outline = isWanted && outlines.length < most.files && (await outlineOf(file, text));
    if (outline) outlines.push(outline);
  }
  return outlines;
}

function sideOf(outlines: readonly Outline[], ids: ReadonlySet<string>, isMarked: (step: Step) => boolean): Side {
  const steps = outlines.flatMap((outline) => outline.steps.filter(isMarked));
  const files = outlines.flatMap((outline) => {
    const marks = [
      ...steps.flatMap((step, number) => (step.file === outline.file ? step.mark(number) : [])),
      ...outline.targets.flatMap(({ id, marks }) => (ids.has(id) ? marks : [])),
    ];
    return marks.length > 0 ? [[outline.file, withMarks(outline, marks)] as const] : [];
  });
  return { files: new Map(files), steps };
}

/** Undefined when the patch changes no Python, JavaScript or TypeScript outside the tests. */
export async function scopeOf(candidate: RanCandidate): Promise<Scope | undefined> {
  const { patch, reproduction, lines } = candidate;
  const [before, after] = [await outlinesOf(patch, 'before'), await outlinesOf(patch, 'after')];
  if (after.length === 0) return undefined;
  const changed = changedTargets(before, after);
  const names = new Set(changed.map(({ name }) => name));
  const others = await otherOutlines(candidate, names);
  const outlines = [...after, ...others];
  const rest = outlines.flatMap(({ targets }) => targets).filter((target) => !changed.includes(target));
  const callers = [...changed, ...rest].filter(({ name, text }) =>
    mentions(text, new Set([...names].filter((other) => other !== name))),
  );
  // The functions that failed, and those that the changed code calls, show what became of the failing input.
  const frames = reproduction.symptoms.failures.flatMap((failure) => failure.frames.map((frame) => frame.function));
  const written = after.flatMap(({ file, steps }) =>
    steps.filter(({ firstLine: line }) => lines.isWritten({ file, line })),
  );
  const near = wordsIn([...frames, ...[...changed, ...written].map(({ text }) => text)].join(' '));
  const watched = [...new Set([...changed, ...callers, ...rest.filter(({ name }) => near.has(name))])];
  const targets = new Map(watched.slice(0, most.targets).map((target) => [target.id, target]));
  const [ids, changedIds] = [new Set(targets.keys()), new Set(changed.map(({ id }) => id))];
  const oldChanged = before.flatMap((outline) => outline.targets).filter(({ id }) => changedIds.has(id));
  return {
    outlines,
    targets,
    changed: changedIds,
    callers: new Set(callers.map(({ id }) => id)),
    oldTexts: new Map(oldChanged.map(({ id, text }) => [id, text])),
    edits: editsOf({ changes: patch.changes.filter(({ path }) => isSource(path)) }),
    before: sideOf([...before, ...others], ids, (step) => oldChanged.some((target) => holds(target, step))),
    after: sideOf(outlines, ids, (step) => written.includes(step) || changed.some((target) => holds(target, step))),
  };
}
