import { Codebase } from '../../context/code/codebase';
import { resolveFrame, userFrames } from '../../context/paths/resolve-frame';
import type { Failure } from '../../failures/failure';
import type { FixRequest } from '../fixer';
import type { PlacedFrame, ProjectInput } from './rule';

const mostFrames = 30;

export async function readInput(request: FixRequest, signal: AbortSignal): Promise<ProjectInput> {
  const { project, failure, place, recording } = request;
  const codebase = new Codebase(project, signal);
  const file = place ? await codebase.open(place.path) : undefined;
  let frames: Promise<PlacedFrame[]> | undefined;
  return {
    failure,
    codebase,
    recording,
    frames: () => (frames ??= placeFrames(codebase, failure)),
    ...(file && { file, line: place?.line, column: place?.column, function: userFrames(failure)[0]?.function }),
  };
}

async function placeFrames(codebase: Codebase, failure: Failure): Promise<PlacedFrame[]> {
  const frames: PlacedFrame[] = [];
  for (const frame of userFrames(failure).slice(0, mostFrames)) {
    const [place, another] = (await resolveFrame(frame, failure, { projects: [codebase.project] })).places;
    const file = place && !another ? await codebase.open(place.path) : undefined;
    if (place && file) frames.push({ file, line: place.line, column: place.column, function: frame.function });
  }
  return frames;
}
