import { Codebase } from '../../context/code/codebase';
import { resolveFrame, userFrames } from '../../context/paths/resolve-frame';
import type { Failure } from '../../failures/failure';
import type { FixRequest } from '../fixer';
import { Trees } from './code/trees';
import { flowThrough } from './flow/flow';
import type { PlacedFrame, ProjectInput } from './rule';

const mostFrames = 30;

export interface RulesRequest extends Pick<FixRequest, 'project' | 'failure' | 'place' | 'brokenBy' | 'tryPatch'> {
  /** A promise while the run that records them is under way. */
  readonly recording?: FixRequest['recording'] | Promise<FixRequest['recording']>;
}

export async function readRuleInput(request: RulesRequest, signal: AbortSignal): Promise<ProjectInput> {
  const { project, failure, place, recording } = request;
  const codebase = new Codebase(project, signal);
  const file = place ? await codebase.open(place.path) : undefined;
  let frames: Promise<PlacedFrame[]> | undefined;
  const here = file &&
    place && { file, line: place.line, column: place.column, function: userFrames(failure)[0]?.function };
  // The host may know the place better than the output does, as in a notebook.
  const withPlace = (all: PlacedFrame[]): PlacedFrame[] =>
    !here || (all[0]?.file === file && all[0].line === here.line) ? all : [here, ...all];
  return {
    failure,
    codebase,
    brokenBy: request.brokenBy,
    recording: Promise.resolve(recording),
    flow: flowThrough(new Trees(codebase)),
    frames: () => (frames ??= openFrames(codebase, failure).then(withPlace)),
    ...here,
  };
}

async function openFrames(codebase: Codebase, failure: Failure): Promise<PlacedFrame[]> {
  const frames: PlacedFrame[] = [];
  for (const frame of userFrames(failure).slice(0, mostFrames)) {
    const [place, another] = (await resolveFrame(frame, failure, { projects: [codebase.project] })).places;
    const file = place && !another ? await codebase.open(place.path) : undefined;
    if (place && file) frames.push({ file, line: place.line, column: place.column, function: frame.function });
  }
  return frames;
}
