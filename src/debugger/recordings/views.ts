import type { RecordedException, RecordedFrame, RecordedValue, Recording } from '../../failures/recording';

export interface OpenRecording {
  readonly recording: Recording;
  /** The project's folder. */
  readonly root: string;
  /** The recorded files that still have the text that ran. */
  readonly unchanged?: ReadonlySet<string>;
}

/** Without a frame, it is the heading of a cause. */
export interface StackEntry {
  readonly name: string;
  readonly frame?: RecordedFrame;
}

/** A line of the Variables view, with the expression that leads to it. */
export interface Row {
  readonly value: RecordedValue;
  readonly expression?: string;
}

export function headlineOf({ type, message }: RecordedException): string {
  return [type, message.split('\n', 1)[0]].filter(Boolean).join(': ');
}

/** Innermost first, then each cause under its heading. */
export function stackOf(recording: Recording): StackEntry[] {
  const entriesOf = ({ frames }: RecordedException): StackEntry[] =>
    frames.toReversed().map((frame) => ({ name: frame.function, frame }));
  const causes = (recording.causes ?? []).flatMap((cause) => [
    { name: `Caused by ${headlineOf(cause)}` },
    ...entriesOf(cause),
  ]);
  return [...entriesOf(recording), ...causes];
}

function accessor(owner: RecordedValue, { name, key }: RecordedValue): string {
  if (key !== undefined) return owner.type === 'Map' ? `.get(${key})` : `[${key}]`;
  if (owner.kind === 'sequence') return `[${name}]`;
  return /^[\p{L}_$#][\p{L}\p{N}_$]*$/u.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
}

/** What unfolds under a value: its parts, the names whose values were not kept, and how much is missing. */
export function rowsUnder({ value, expression }: Row): Row[] {
  const { children = [], keys = [], columns, shape, size = 0 } = value;
  const note = (name: string, preview: string): Row => ({ value: { name, type: '', preview } });
  const recorded = new Set(children.map(({ name }) => name));
  const bare = keys.filter((key) => !recorded.has(key));
  const missing = size - children.length - bare.length;
  return [
    ...(shape ? [note('shape', `(${shape.join(', ')})`)] : []),
    ...(columns ? [note('columns', JSON.stringify(columns))] : []),
    ...children.map((child) => ({ value: child, expression: expression && expression + accessor(value, child) })),
    ...bare.map((key) => note(key, '<not recorded>')),
    ...(missing > 0 ? [note('…', `${missing} more, not recorded`)] : []),
  ];
}
