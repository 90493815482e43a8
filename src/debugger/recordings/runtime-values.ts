import type { RuntimeValue } from '../../failures/failure';
import type { RecordedFrame, RecordedValue, Recording } from '../../failures/recording';
import { joinFitting } from './previews';

const longestNames = 400;
const mostNested = 8;
/** A longer list of rows is the user's data, and its first row shows the shape. */
const mostRows = 5;

/** The words of the line that a frame was on. */
export function wordsOfLine(
  { sources }: Pick<Recording, 'sources'>,
  { path, line }: Pick<RecordedFrame, 'path' | 'line'>,
): Set<string> {
  return new Set(sources[path]?.split('\n', line)[line - 1]?.match(/[\p{L}\p{N}_$]+/gu));
}

const listed = (names: readonly string[], total = names.length): string =>
  `[${joinFitting(
    names.map((name) => JSON.stringify(name)),
    total,
    longestNames,
  )}]`;

/** What a fixer needs of a value: its structure, with a first item in place of many rows. */
function describe(value: RecordedValue): string {
  const { kind, type, preview, keys = [], children = [], size = 0, columns, dtypes, shape = [] } = value;
  const [first] = children;
  if (columns) {
    const typed = columns.map((name, index) => [JSON.stringify(name), dtypes?.[index]].filter(Boolean).join(': '));
    return `${type} shape (${shape.join(', ')}) columns [${joinFitting(typed, typed.length, longestNames)}]`;
  }
  if (kind === 'sequence' && first?.size !== undefined) {
    const rows = children.map(describe);
    const areFew = size === rows.length && size <= mostRows && rows.join(', ').length <= longestNames;
    return areFew ? `${type} of ${size}: ${rows.join(', ')}` : `${type} of ${size}, the first: ${describe(first)}`;
  }
  const names = keys.length > 0 ? keys : kind === 'object' ? children.map(({ name }) => name) : [];
  return names.every((name) => preview.includes(name)) ? preview : `${preview} with keys ${listed(names, size)}`;
}

/** The parts that the line reaches into, such as `self.rows`, which the preview of `self` may leave out. */
function namedParts(owner: RecordedValue, name: string, words: ReadonlySet<string>): [string, RecordedValue][] {
  return (owner.kind === 'sequence' ? [] : (owner.children ?? []))
    .filter((part) => words.has(part.name) && part.kind !== 'definition')
    .flatMap((part) => {
      const path = part.key === undefined ? `${name}.${part.name}` : `${name}[${part.key}]`;
      const isShown = owner.preview.includes(`${part.key ?? part.name}: ${describe(part)}`);
      return [...(isShown ? [] : [[path, part] as [string, RecordedValue]]), ...namedParts(part, path, words)];
    });
}

/** For the evidence: the innermost scope first, then the scopes of the causes. Give it a redacted recording. */
export function runtimeValuesOf(recording: Recording): RuntimeValue[] {
  const frames = [recording, ...(recording.causes ?? [])].flatMap((exception) =>
    exception.frames.toReversed().map((frame) => ({ frame, cause: exception === recording ? undefined : exception })),
  );
  const values = frames.flatMap(({ frame, cause }) => {
    const words = wordsOfLine(recording, frame);
    return frame.variables
      .filter(({ kind, type }) => kind !== 'definition' && type !== 'Module')
      .flatMap((variable) => {
        const parts = words.has(variable.name) ? namedParts(variable, variable.name, words) : [];
        return [[variable.name, variable] as const, ...parts.slice(0, mostNested)];
      })
      .map(([name, value]) => ({ scope: frame.function, name, value: describe(value), cause }));
  });
  const seen = new Set<string>();
  return values.flatMap(({ cause, ...value }) => {
    if (seen.has(JSON.stringify(value))) return [];
    seen.add(JSON.stringify(value));
    // `raise … from None` keeps a cause out of the traceback, so it is named here.
    return cause ? { ...value, scope: `${value.scope}, at the ${cause.type ?? 'error'} that caused it` } : value;
  });
}
