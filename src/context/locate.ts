// The editor calls this for every failure, so nothing here may load tree-sitter.
import type { Failure } from '../failures/failure';
import { pathWithin, type Project } from '../system/project';
import { resolveFrame, userFrames } from './paths/resolve-frame';
import { realPathOf, resolveLinks } from '../system/files';

export interface LocateOptions {
  readonly roots: readonly string[];
  readonly cwd?: string;
  /** Unsaved text by absolute path. The files need not exist. */
  readonly overlay?: ReadonlyMap<string, string>;
}

/** Each `root` is one of the given roots, spelt as it was given. */
export type Located =
  | { kind: 'found'; root: string; path: string; line: number; column?: number; notes: string[] }
  | { kind: 'ambiguous'; choices: { root: string; path: string; line: number }[] }
  | { kind: 'outside'; file: string }
  | { kind: 'none' };

const mostFramesTried = 50;

/** Finds the innermost user frame that lies in the workspace. */
export async function locateFailure(failure: Failure, options: LocateOptions): Promise<Located> {
  const givenRoots = new Map<Project, string>();
  for (const root of new Set(options.roots)) givenRoots.set(openProject(root, options.overlay), root);
  const workspace = { projects: [...givenRoots.keys()], cwd: options.cwd };
  const frames = [...userFrames(failure), ...failure.causes.flatMap(userFrames)];
  const distinct = new Map(frames.map((frame) => [`${frame.file}:${frame.line}`, frame]));
  let outside: string | undefined;
  for (const frame of [...distinct.values()].slice(0, mostFramesTried)) {
    const resolution = await resolveFrame(frame, failure, workspace);
    outside ??= resolution.outside;
    const choices = resolution.places.map(({ project, path, line }) => ({
      root: givenRoots.get(project) ?? project.root,
      path,
      line,
    }));
    const [place] = resolution.places;
    if (choices.length > 1) return { kind: 'ambiguous', choices };
    if (!place || !choices[0]) continue;
    const skipped = outside === undefined ? [] : [`The failure was raised in ${outside}, outside the workspace.`];
    const column = place.column === undefined ? {} : { column: place.column };
    return { kind: 'found', ...choices[0], ...column, notes: [...skipped, ...place.notes] };
  }
  return outside === undefined ? { kind: 'none' } : { kind: 'outside', file: outside };
}

function openProject(given: string, unsaved: LocateOptions['overlay']): Project {
  const root = realPathOf(given) ?? given;
  const overlay = new Map<string, string>();
  for (const [absolute, text] of unsaved ?? []) {
    const file = pathWithin(root, resolveLinks(absolute)) ?? pathWithin(given, absolute);
    if (file) overlay.set(file, text);
  }
  return { root, overlay };
}
