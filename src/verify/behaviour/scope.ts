import type { Patch } from '../../patch/patch';
import type { RanCandidate } from '../checks/candidate';
import { namesFile, wordsIn } from '../checks/patch-lines';
import { isTestFile } from '../masking/file-roles';
import { textBeforePatch } from '../suites/suite';
import { editsOf, type TokenEdit } from './edits';
import {
  readMarks,
  watchedLanguageOf,
  withMarks,
  type MarkedStatement,
  type WatchedFile,
  type WatchedFunction,
} from './marks';

/** The marked files of one side of the patch. A step's number is its place in `steps`. */
export interface MarkedSide {
  readonly files: ReadonlyMap<string, string>;
  readonly steps: readonly MarkedStatement[];
}

/** The code that is watched. Its sources and functions are those of the patched files. */
export interface WatchedCode {
  readonly sources: readonly WatchedFile[];
  readonly functions: ReadonlyMap<string, WatchedFunction>;
  /** The ids of the functions that the patch changes, itself or through a constant, and of those that call them. */
  readonly changed: ReadonlySet<string>;
  readonly callers: ReadonlySet<string>;
  /** The unpatched source of each changed function. */
  readonly oldTexts: ReadonlyMap<string, string>;
  readonly edits: readonly TokenEdit[];
  readonly before: MarkedSide;
  readonly after: MarkedSide;
}

const most = { filesRead: 300, files: 12, functions: 40 };
const isSource = (file: string): boolean => watchedLanguageOf(file) !== undefined && !isTestFile(file);
const mentions = (text: string, names: ReadonlySet<string>): boolean =>
  [...wordsIn(text)].some((word) => names.has(word));
const hasStep = ({ file, firstLine, lastLine }: WatchedFunction, step: MarkedStatement): boolean =>
  step.file === file && step.firstLine >= firstLine && step.lastLine <= lastLine;

async function patchedFiles(patch: Patch, side: 'before' | 'after'): Promise<WatchedFile[]> {
  const sources = patch.changes.map(async ({ path, renamedFrom, [side]: text }) =>
    text !== null && !renamedFrom && isSource(path) ? readMarks(path, text) : undefined,
  );
  return (await Promise.all(sources)).filter((source) => source !== undefined);
}

function changedFunctions(before: readonly WatchedFile[], after: readonly WatchedFile[]): WatchedFunction[] {
  return after.flatMap(({ file, functions, constants }) => {
    const old = before.find((source) => source.file === file);
    const isNew = (each: { name: string; text: string }): boolean =>
      !old?.constants.some(({ name, text }) => name === each.name && text === each.text);
    const names = new Set(constants.filter(isNew).map(({ name }) => name));
    return functions.filter(
      ({ id, text }) => old?.functions.find((each) => each.id === id)?.text !== text || mentions(text, names),
    );
  });
}

/** The unpatched files of the run that failed, or that name a changed function. */
async function otherFiles(candidate: RanCandidate, names: ReadonlySet<string>): Promise<WatchedFile[]> {
  const { runner, patch, after, reproduction, project } = candidate;
  const frames = reproduction.symptoms.failures.flatMap((failure) => failure.frames.filter(({ library }) => !library));
  const files = [...new Set([...after.loaded, ...runner.copy.files])].filter(
    (file) => isSource(file) && runner.copy.contains(file) && !patch.changes.some(({ path }) => path === file),
  );
  const sources: WatchedFile[] = [];
  for (const file of files.slice(0, most.filesRead)) {
    const text = await textBeforePatch(runner, file);
    const isWanted = mentions(text, names) || frames.some((frame) => namesFile(project.root, frame.file, file));
    const source = isWanted && sources.length < most.files && (await readMarks(file, text));
    if (source) sources.push(source);
  }
  return sources;
}

function sideOf(
  sources: readonly WatchedFile[],
  ids: ReadonlySet<string>,
  isMarked: (step: MarkedStatement) => boolean,
): MarkedSide {
  const steps = sources.flatMap((source) => source.steps.filter(isMarked));
  const files = sources.flatMap((source) => {
    const marks = [
      ...steps.flatMap((step, number) => (step.file === source.file ? step.mark(number) : [])),
      ...source.functions.flatMap(({ id, marks }) => (ids.has(id) ? marks : [])),
    ];
    return marks.length > 0 ? [[source.file, withMarks(source, marks)] as const] : [];
  });
  return { files: new Map(files), steps };
}

/** Undefined when the patch changes no Python, JavaScript or TypeScript outside the tests. */
export async function watchedCodeOf(candidate: RanCandidate): Promise<WatchedCode | undefined> {
  const { patch, reproduction, lines } = candidate;
  const [before, after] = [await patchedFiles(patch, 'before'), await patchedFiles(patch, 'after')];
  if (after.length === 0) return undefined;
  const changed = changedFunctions(before, after);
  const names = new Set(changed.map(({ name }) => name));
  const others = await otherFiles(candidate, names);
  const sources = [...after, ...others];
  const rest = sources.flatMap(({ functions }) => functions).filter((callee) => !changed.includes(callee));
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
  const functions = new Map(watched.slice(0, most.functions).map((callee) => [callee.id, callee]));
  const [ids, changedIds] = [new Set(functions.keys()), new Set(changed.map(({ id }) => id))];
  const oldChanged = before.flatMap((source) => source.functions).filter(({ id }) => changedIds.has(id));
  return {
    sources,
    functions,
    changed: changedIds,
    callers: new Set(callers.map(({ id }) => id)),
    oldTexts: new Map(oldChanged.map(({ id, text }) => [id, text])),
    edits: editsOf({ changes: patch.changes.filter(({ path }) => isSource(path)) }),
    before: sideOf([...before, ...others], ids, (step) => oldChanged.some((callee) => hasStep(callee, step))),
    after: sideOf(sources, ids, (step) => written.includes(step) || changed.some((callee) => hasStep(callee, step))),
  };
}
