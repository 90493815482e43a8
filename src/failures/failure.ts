import type { Language } from '../languages/names';

export type { Language };

export interface Location {
  /** As printed, with a `file://` URL decoded. It may come from another machine. */
  readonly file: string;
  /** From 1, like `column`. */
  readonly line: number;
  readonly column?: number;
}

export interface Frame extends Location {
  readonly function?: string;
  /** The source line, where the output quotes it. */
  readonly source?: string;
  /** In the runtime or a dependency, not in the user's own code. */
  readonly library: boolean;
}

export interface Cause {
  readonly type: string | null;
  readonly message: string;
  readonly frames: readonly Frame[];
}

export interface Failure {
  readonly language: Language;
  /** The class name as printed, or null if none is. */
  readonly type: string | null;
  readonly message: string;
  /** How often the same failure occurred. */
  readonly count: number;
  /** The innermost frame in the user's own code. */
  readonly location: Location | null;
  /** Outermost first, in every language. */
  readonly frames: readonly Frame[];
  /** Outermost first. */
  readonly causes: readonly Cause[];
  /** The failing test's name, for a test runner's report. */
  readonly test?: string;
  /** The lines that it was read from, without decoration. */
  readonly text: string;
}

/** A variable of a paused program. */
export interface RuntimeValue {
  /** The function whose scope holds it. */
  readonly scope: string;
  readonly name: string;
  readonly value: string;
}
