/** A value as it was at the crash, bounded in depth and size, with its secrets removed. */
export interface RecordedValue {
  /** A variable, an attribute, a key or an index. */
  readonly name: string;
  /** The class name. */
  readonly type: string;
  /** One line. */
  readonly preview: string;
  /** A mapping's text keys. They go on past `children`. */
  readonly keys?: readonly string[];
  /** An object's attribute and method names, inherited ones too. */
  readonly attributes?: readonly string[];
  /** Of an array or a data frame. */
  readonly shape?: readonly number[];
  readonly columns?: readonly string[];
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

/** The user's frames of one exception, kept after the process is gone. */
export interface Recording {
  readonly type: string | null;
  readonly message: string;
  /** The test that it failed. */
  readonly test?: string;
  /** Outermost first. */
  readonly frames: readonly RecordedFrame[];
  /** The text of each frame's file when it ran, by project path. */
  readonly sources: Readonly<Record<string, string>>;
}
