import { isInFile } from '../../debugger/recordings/match';
import { wordsOfLine } from '../../debugger/recordings/runtime-values';
import type { Failure } from '../../failures/failure';
import type { RecordedException, RecordedFrame, Recording } from '../../failures/recording';
import type { PathMap } from '../path-map';
import { parseVariables } from './snapshots';
import type { SourcePlaces } from './source-places';

const unknownValue = '<undefined, or optimised away>';

/** An exception with its frames placed in the source, and its variables still as the probe wrote them. */
export interface Placed extends RecordedException {
  readonly frames: readonly (RecordedFrame & { readonly written?: unknown })[];
}

/** Node prints the functions that await the one which threw. They were suspended, so their variables are not known. */
async function awaitingCallers(
  failure: Failure,
  found: Placed,
  places: SourcePlaces,
  paths: PathMap,
): Promise<RecordedFrame[]> {
  const [outermost] = found.frames;
  if (failure.language !== 'javascript' || !outermost) return [];
  const printed = failure.frames.filter(({ library }) => !library);
  const at = printed.findIndex((frame) => frame.line === outermost.line && isInFile(frame, outermost));
  const callers = [];
  for (const { file, line, column, function: name = '<anonymous>' } of printed.slice(0, Math.max(0, at))) {
    const place = await places.placeOf({ file: paths.toCopy(file), line, column });
    if (place) callers.push({ ...place, function: name.replace(/^async /, ''), variables: [] });
  }
  return callers;
}

export async function assembleRecording(
  failure: Failure,
  found: Placed,
  foundCauses: readonly Placed[],
  places: SourcePlaces,
  paths: PathMap,
): Promise<Recording> {
  const whole = { ...found, frames: [...(await awaitingCallers(failure, found, places, paths)), ...found.frames] };
  const sources: Record<string, string> = {};
  for (const { path } of [whole, ...foundCauses].flatMap(({ frames }) => frames))
    sources[path] ??= (await places.textOf(path)) ?? '';
  const toOriginal = (_key: string, item: unknown): unknown =>
    typeof item === 'string' && /[\\/]/.test(item) ? paths.toOriginal(item) : item;
  const fill = ({ type, message, frames }: Placed): RecordedException => ({
    type,
    message,
    frames: frames.map(({ written = [], ...frame }) => {
      const words = wordsOfLine({ sources }, frame);
      const isTopLevel = /^<(?:module|anonymous)>$/.test(frame.function);
      // A file's imports and functions would crowd out its data.
      const variables = parseVariables(JSON.parse(JSON.stringify(written, toOriginal))).filter(
        ({ name, kind, outer }) => kind !== 'definition' || !(outer || isTopLevel) || words.has(name),
      );
      // V8 says the same of a variable that hot code no longer needs.
      const hedged = variables.map((each) =>
        each.type === 'undefined' && !each.outer && !words.has(each.name) ? { ...each, preview: unknownValue } : each,
      );
      return { ...frame, variables: hedged };
    }),
  });
  const causes = foundCauses.filter(({ frames }) => frames.length > 0).map(fill);
  return {
    ...fill(whole),
    // As printed, since a probe never runs the code that words an exception.
    type: failure.type ?? found.type,
    message: failure.message,
    ...(failure.test !== undefined && { test: failure.test }),
    ...(causes.length > 0 && { causes }),
    sources,
  };
}
