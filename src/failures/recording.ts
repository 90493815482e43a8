import type { Failure } from './failure';

/** A value as it was at the crash, bounded in depth and size, with its secrets removed. */
export interface RecordedValue {
  /** A variable, an attribute, a key or an index. */
  readonly name: string;
  /** The class name. */
  readonly type: string;
  /** Absent for a plain value. A `table` is an array or a data frame; a `definition` a module, class or function. */
  readonly kind?: 'mapping' | 'sequence' | 'object' | 'table' | 'definition';
  /** How many entries, items or fields it has, recorded or not. */
  readonly size?: number;
  /** In a mapping, its key as a literal, which tells `1` from `'1'`. */
  readonly key?: string;
  /** A variable of the module or of an enclosing function. */
  readonly outer?: boolean;
  /** One line. */
  readonly preview: string;
  /** A mapping's text keys. They go on past `children`. */
  readonly keys?: readonly string[];
  /** An object's attribute and method names, inherited ones too. */
  readonly attributes?: readonly string[];
  /** Of an array or a data frame. */
  readonly shape?: readonly number[];
  readonly columns?: readonly string[];
  /** The type of each column. */
  readonly dtypes?: readonly string[];
  readonly children?: readonly RecordedValue[];
  /** `keys`, `attributes` or `children` met a bound, so a name that is absent may still exist. */
  readonly cut?: boolean;
}

export interface RecordedFrame {
  /** A project path. With a source map, it is the original source. */
  readonly path: string;
  readonly line: number;
  readonly function: string;
  /** Arguments first, then locals, then the outer variables that the line names. */
  readonly variables: readonly RecordedValue[];
}

export type RecordedException = Pick<Recording, 'type' | 'message' | 'frames'>;

/** The user's frames of one exception, kept after the process is gone. */
export interface Recording {
  readonly type: string | null;
  readonly message: string;
  /** The test that it failed. */
  readonly test?: string;
  /** Outermost first. */
  readonly frames: readonly RecordedFrame[];
  /** The exceptions that led to it, outermost first. Their files are in `sources` too. */
  readonly causes?: readonly RecordedException[];
  /** The text of each frame's file when it ran, by project path. */
  readonly sources: Readonly<Record<string, string>>;
}

/** Whether the probes can record the values at a failure. */
export function canRecord({ language }: Failure): boolean {
  return language === 'python' || language === 'javascript';
}
