import path from 'node:path';
import type { Failure, Frame } from '../../failures/failure';
import { resolveLinks } from '../../system/files';
import { pathWithin, type Project } from '../../system/project';
import { findProjectFile, isInstalledPath, readProjectLines, statOrNothing } from '../../files/read';
import { buildFolderName } from '../patchable';
import { guessSource, toOriginalSource } from './original-source';
import { placeFrame, type FramePlace } from './place';
import { parsePrintedPath, type PrintedPath } from './printed-path';
import { findQuotedLine } from './quoted-line';
import { mayBeBuiltScript } from './source-map';
import { matchBySuffix } from './suffix-match';

export interface Workspace {
  readonly projects: readonly Project[];
  /** The folder that the failing command ran in. */
  readonly cwd?: string;
}

/** No places: nothing fits. Several: they fit equally. */
export interface Resolution {
  readonly places: readonly FramePlace[];
  /** The file exists on this machine, outside every project. */
  readonly outside?: string;
}

/** The frames that may be the user's own code, innermost first. */
export function userFrames(failure: Pick<Failure, 'frames'> & Partial<Pick<Failure, 'location'>>): Frame[] {
  const frames = failure.frames.filter((frame) => !frame.library).reverse();
  const { location } = failure;
  if (!location) return frames;
  const own = frames.find(({ file, line }) => file === location.file && line === location.line);
  return [own ?? { ...location, library: false }, ...frames.filter((frame) => frame !== own)];
}

export async function resolveFrame(frame: Frame, failure: Failure, workspace: Workspace): Promise<Resolution> {
  const printed = parsePrintedPath(frame, failure.language);
  if (!printed) return { places: [] };
  const exact = await resolveExactly(printed, frame, workspace);
  if (exact?.outside !== undefined) return exact;
  const found = exact?.places ?? (await matchBySuffix(workspace.projects, printed, frame, failure));
  if (found.length === 0 && printed.parts.some((part) => buildFolderName.test(part))) {
    const guess =
      mayBeBuiltScript(printed.parts.at(-1) ?? '') && (await guessSource(workspace.projects, printed.parts, frame));
    return { places: guess ? [guess] : [] };
  }
  const places: FramePlace[] = [];
  for (const place of found) {
    const original = await toOriginalSource(place, frame);
    if (isInstalledPath(original.path)) continue;
    if (places.some((other) => other.project === original.project && other.path === original.path)) continue;
    const isUnmapped = printed.served && /^https?:/.test(frame.file) && original.path === place.path;
    const note = `The browser's line numbers for ${place.path} are those of the code as served, which may differ from the source.`;
    places.push(isUnmapped ? { ...original, notes: [note] } : original);
  }
  return { places };
}

/** Needs no listing. Undefined when the path alone does not settle it. */
async function resolveExactly(
  printed: PrintedPath,
  frame: Frame,
  { projects, cwd }: Workspace,
): Promise<Resolution | undefined> {
  if (printed.absolute !== undefined) return resolveAbsolute(printed.absolute, frame, projects);
  if (printed.bare || printed.relative === undefined) return undefined;
  const { relative } = printed;
  const fromCwd = cwd === undefined ? undefined : await resolveAbsolute(path.resolve(cwd, relative), frame, projects);
  if (fromCwd && !(printed.served && fromCwd.outside)) return fromCwd;
  const places: FramePlace[] = [];
  for (const project of projects) {
    const file = await findProjectFile(project, relative);
    if (!file) continue;
    const lines = await readProjectLines(project, file);
    const isContradicted = lines && findQuotedLine(lines, frame.line, frame.source).kind === 'gone';
    if (!isContradicted) places.push(placeFrame(project, file, lines, frame));
  }
  return places.length === 1 ? { places } : undefined;
}

async function resolveAbsolute(
  absolute: string,
  frame: Frame,
  projects: readonly Project[],
): Promise<Resolution | undefined> {
  const holder = (file: string): Project | undefined =>
    projects.filter(({ root }) => pathWithin(root, file)).sort((a, b) => b.root.length - a.root.length)[0];
  // Merely looking at a network path makes Windows sign in to the host that it names.
  if (absolute.startsWith('\\\\') && !holder(absolute)) return undefined;
  const real = resolveLinks(absolute);
  const project = holder(real);
  if (!project) return (await statOrNothing(real))?.isFile() ? { places: [], outside: absolute } : undefined;
  const file = await findProjectFile(project, real);
  return file ? { places: [placeFrame(project, file, await readProjectLines(project, file), frame)] } : undefined;
}
