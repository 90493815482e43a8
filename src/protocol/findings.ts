// What the panel shows of the engine's findings. Its recordings fit these types as they are.

export interface PlaceView {
  readonly path: string;
  readonly line?: number;
}

export interface ValueView {
  readonly name: string;
  readonly type: string;
  /** A `definition` is a module, a class or a function. */
  readonly kind?: string;
  readonly preview: string;
  readonly shape?: readonly number[];
  readonly columns?: readonly string[];
  readonly children?: readonly ValueView[];
  readonly cut?: boolean;
}

export interface RecordingView {
  /** Outermost first. */
  readonly frames: readonly (PlaceView & { readonly function: string; readonly variables: readonly ValueView[] })[];
}

export interface BarView {
  /** The amount, with its unit. */
  readonly label: string;
  /** From 0 to 1. */
  readonly share: number;
}

export interface ProfileView {
  readonly kind: 'cpu' | 'memory';
  readonly summary: string;
  readonly rows: readonly (PlaceView & { readonly function: string; readonly bar: BarView })[];
  /** The name of the standard profile file. */
  readonly savedFile: string | null;
}

export type ComparisonView = readonly {
  readonly title: string;
  readonly place: PlaceView | null;
  readonly before: BarView;
  readonly after: BarView;
}[];

export interface HangView {
  readonly kind: 'busy-loop' | 'deadlock' | 'wait' | 'progressing' | 'finished';
  readonly summary: string;
  readonly threads: readonly {
    readonly name: string;
    readonly kind: 'thread' | 'task';
    readonly state: 'running' | 'blocked' | 'waiting';
    /** Outermost first. */
    readonly frames: readonly (PlaceView & { readonly function?: string; readonly library: boolean })[];
    /** Of the innermost frame of the user's own. */
    readonly variables?: Readonly<Record<string, string>>;
  }[];
  readonly handles: readonly string[];
}
