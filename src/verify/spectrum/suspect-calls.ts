import type { RecordedFrame, RecordedValue, Recording } from '../../failures/recording';
import type { Patch } from '../../patch/patch';
import type { CopyRunner } from '../../run/copy-runner';
import { runMarked, type Recorded } from '../behaviour/marked-runs';
import { readMarks, withMarks, type WatchedFunction } from '../behaviour/marks';
import { argumentName, showValue } from '../behaviour/show';
import { isTagged, callKey, type CallValue, type WatchedLanguage } from '../behaviour/values';
import type { Baseline } from '../checks/baseline';

export interface CallsRequest {
  /** A line in each function, and its file's text. */
  readonly places: readonly { readonly path: string; readonly text: string; readonly line: number }[];
  /** As the spectrum names it. Empty for a program with no tests. */
  readonly test: string;
  readonly patch?: Patch;
}

/** The last ones, since a test ends at its failure. */
const shownCalls = 2;
const mostParts = 20;

/** In the form of the values at a crash, so that the same code redacts and words them. Previews of wholes are made later. */
function recordedOf(name: string, value: CallValue | undefined, language: WatchedLanguage): RecordedValue {
  const parts = isTagged(value)
    ? (value.entries ?? value.items?.map((item, index) => [index, item] as const))
    : undefined;
  if (!isTagged(value) || !parts) return { name, type: '', preview: showValue(value, language) };
  const kind = value.items ? 'sequence' : /dict|Map|Counter/i.test(value.type) ? 'mapping' : 'object';
  // The environment's values are too often secrets.
  const isEnvironment = parts.some(([key]) => key === 'TRACEFIX_PROBE_REPORTS');
  const children = parts.slice(0, isEnvironment ? 0 : mostParts).map(([key, item]) => {
    const literal = showValue(key, language);
    return {
      ...recordedOf(typeof key === 'string' ? key : literal, item, language),
      ...(kind === 'mapping' && { key: literal }),
    };
  });
  return { name, type: value.type, kind, size: parts.length, preview: '', children };
}

function frameOf(callee: WatchedFunction, { call, outcome }: Recorded, label: string): RecordedFrame {
  const { language } = callee;
  const given = call.args.map((value, index) => recordedOf(argumentName(call, callee, index), value, language));
  const ending =
    outcome.error === undefined
      ? recordedOf(`result of ${callee.name}`, outcome.result, language)
      : { name: 'raised', type: '', preview: `<${outcome.error}>` };
  return { path: callee.file, line: callee.firstLine, function: label, variables: [...given, ending] };
}

/**
 * Runs the failing command once more, and gives the arguments and results of some functions' calls in the failing test,
 * one frame for each call. Its secrets are still in it.
 */
export async function recordSuspectCalls(
  runner: CopyRunner,
  { reproduction }: Baseline,
  { places, test, patch }: CallsRequest,
  signal: AbortSignal,
): Promise<Recording | undefined> {
  const files = new Map<string, string>();
  const functions: WatchedFunction[] = [];
  for (const [path, text] of new Map(places.map((place) => [place.path, place.text]))) {
    const source = await readMarks(path, text);
    const own = source?.functions.filter(({ firstLine, lastLine }) =>
      places.some((place) => place.path === path && firstLine <= place.line && place.line <= lastLine),
    );
    if (!source || !own?.length) continue;
    functions.push(...own);
    const marks = own.flatMap((each) => each.marks);
    files.set(path, withMarks(source, marks));
  }
  if (!reproduction || functions.length === 0) return undefined;
  // The spectrum's probe is what knows which test is running.
  const onlyIn = test && { env: { ...reproduction.spec.env, TRACEFIX_CALLS_TEST: test } };
  const spec = { ...reproduction.spec, isDecisive: false, patch, ...onlyIn };
  const setting = { runner, reproduction, after: reproduction.run, signal };
  const { calls } = await runMarked(setting, spec, { files, steps: [] }, [], test ? ['spectrum'] : []);
  const frames = functions.flatMap((callee) => {
    const own = new Map(calls.filter(({ call }) => call.id === callee.id).map((each) => [callKey(each.call), each]));
    const last = [...own.values()].slice(-shownCalls);
    const labelOf = (index: number): string =>
      `${last.length > 1 && index === 0 ? 'an earlier' : 'a'} call of ${callee.name}`;
    return last.map((each, index) => frameOf(callee, each, labelOf(index)));
  });
  return { type: null, message: '', frames, sources: {} };
}
