import { redactRecording } from '../../debugger/recordings/redact';
import { redactorFor } from '../../engine/api/report';
import type { RuntimeValue } from '../../failures';
import type { RecordedFrame, RecordedValue, Recording } from '../../failures/recording';
import { readSource } from '../../patch';
import { pathWithin, type Project } from '../../system/project';
import type { Capture } from '../inbox/capture';
import { realPath } from '../real-path';

/** What the user's debugger held at the pause, as a recording. It stands until a run of our own records a fuller one. */
export async function recordingOfPause(
  { failure, values = [], env }: Capture,
  project: Project,
): Promise<Recording | undefined> {
  const { root } = project;
  const own = failure.frames.flatMap(({ file, line, function: name = '', library }) => {
    const path = library ? undefined : pathWithin(root, realPath(file));
    return path ? [{ path, line, function: name }] : [];
  });
  // Values name only their function, so a recursive one has them once, in its innermost frame.
  const frames: RecordedFrame[] = own
    .filter((frame, index) => own.findLastIndex((other) => other.function === frame.function) === index)
    .map((frame) => ({ ...frame, variables: variablesOf(frame.function, values) }))
    .filter(({ variables }) => variables.length > 0);
  if (frames.length === 0) return undefined;
  const sources: Record<string, string> = {};
  for (const { path } of frames) sources[path] = (await readSource(project, path).catch(() => null)) ?? '';
  const recording = { type: failure.type, message: failure.message, frames, sources };
  return redactRecording(recording, await redactorFor({ root, env }));
}

function variablesOf(scope: string, values: readonly RuntimeValue[]): RecordedValue[] {
  const inScope = values.filter((value) => value.scope === scope);
  return inScope
    .filter(({ name }, index) => inScope.findIndex((other) => other.name === name) === index)
    .map(({ name, value }) => ({ name, type: '', preview: value.replace(/\s*\n\s*/g, ' ') }));
}
