import path from 'node:path';
import type { Frame } from '../../failures/failure';
import type { Project } from '../../system/project';
import { listFiles } from '../../files/listing';
import { firstProjectFile, foldersAbove, readProjectLines, statOrNothing } from '../../files/read';
import { linesOf, wordPattern } from '../../system/text';
import { buildFolderName, whyNotPatchable } from '../patchable';
import { placeFrame, plainFunctionName, type FramePlace } from './place';
import { parsePrintedPath, suffixesOf } from './printed-path';
import { findQuotedLine } from './quoted-line';
import { mapPosition, type MappedPosition } from './source-map';
import { countSharedParts } from './suffix-match';

// A checkout writes a source and its map within moments of each other, in any order.
const sameBuildMs = 2_000;
const longestMapChain = 3;

/** Moves a place in build output to the source that it came from. Any other place is returned as it is. */
export async function toOriginalSource(start: FramePlace, frame: Frame): Promise<FramePlace> {
  let place = start;
  for (let step = 0; step < longestMapChain; step++) {
    const position = await mapPosition(place);
    const mapped = position && (await placeInSource(place, position));
    if (!mapped) break;
    place = mapped;
  }
  const reason = await whyNotPatchable(place.project, place.path);
  if (!reason) return place;
  const built = (await readProjectLines(place.project, place.path))?.[place.line - 1];
  const guess = await guessSource([place.project], place.path.split('/'), { ...frame, source: frame.source ?? built });
  return guess ?? { ...place, notes: [...place.notes, reason] };
}

async function placeInSource(generated: FramePlace, position: MappedPosition): Promise<FramePlace | undefined> {
  const { project } = generated;
  const printed = parsePrintedPath({ file: position.source }, 'javascript');
  if (!printed) return undefined;
  const folders = [position.folder, ...foldersAbove(generated.path)];
  const exact = printed.absolute ?? path.posix.join(position.folder, printed.relative ?? '');
  // A bundler's URL, or a path on the machine that built it, ends in the path from the package's folder.
  const loose = suffixesOf(printed).flatMap((suffix) => folders.map((folder) => `${folder}/${suffix}`));
  const file = await firstProjectFile(project, printed.served ? loose : printed.absolute ? [exact, ...loose] : [exact]);
  const lines = file && file !== generated.path ? await readProjectLines(project, file) : undefined;
  if (file === undefined || lines === undefined) return undefined;

  const builtLines = position.content === null ? undefined : linesOf(position.content.replace(/^\uFEFF/, ''));
  const savedAtMs = (await statOrNothing(path.join(project.root, file)))?.mtimeMs ?? 0;
  const isStale = builtLines
    ? builtLines.join('\n') !== lines.join('\n')
    : savedAtMs > position.builtAtMs + sameBuildMs || project.overlay.has(file) || position.line > lines.length;
  const place = placeFrame(project, file, lines, { ...position, source: builtLines?.[position.line - 1] });
  const stale = `The source map of ${generated.path} is out of date: ${file} has changed since it was built. Rebuild and run again to be sure of the line.`;
  return { ...place, notes: [...generated.notes, ...(isStale ? [stale] : []), ...place.notes] };
}

/** With no map: the one source file named like a built one, such as src/a.ts for dist/a.js. */
export async function guessSource(
  projects: readonly Project[],
  builtParts: readonly string[],
  frame: Frame,
): Promise<FramePlace | undefined> {
  const stem = (file: string): string[] =>
    file
      .replace(/\.[cm]?[jt]sx?$/, '.js')
      .split('/')
      .filter((part) => part !== 'src' && !buildFolderName.test(part));
  const built = builtParts.join('/');
  const wanted = stem(built);
  const fits: { project: Project; file: string; shared: number }[] = [];
  for (const project of projects) {
    for (const file of (await listFiles(project)).files) {
      const shared = countSharedParts(wanted, stem(file), false);
      if (shared > 0 && fits.length < 50 && !(await whyNotPatchable(project, file)))
        fits.push({ project, file, shared });
    }
  }
  const [best, second] = fits.sort((a, b) => b.shared - a.shared);
  if (!best || best.shared === second?.shared) return undefined;
  const lines = (await readProjectLines(best.project, best.file)) ?? [];
  const name = plainFunctionName(frame.function);
  const named = name === undefined ? 0 : lines.findIndex((line) => wordPattern(name).test(line)) + 1;
  const line = findQuotedLine(lines, frame.line, frame.source).line ?? named;
  if (line === 0) return undefined;
  const note = `${built} is build output with no usable source map. It seems to come from ${best.file}, where the line is an estimate.`;
  return { project: best.project, path: best.file, line, notes: [note] };
}
