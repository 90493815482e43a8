export interface ProfileRow {
  readonly function: string;
  /** A project path. */
  readonly path: string;
  readonly line: number;
  /** Milliseconds of CPU time, or bytes of growth. */
  readonly amount: number;
}

/** Where one run's time went, or what grew between its snapshots. */
export interface Profile {
  readonly kind: 'cpu' | 'memory';
  /** For the whole program, in the unit of the rows. */
  readonly total: number;
  /** The user's own code, the largest first. */
  readonly rows: readonly ProfileRow[];
  /** A sentence for the user. */
  readonly summary: string;
  /** The absolute path of the standard profile file. */
  readonly savedFile: string | null;
}
