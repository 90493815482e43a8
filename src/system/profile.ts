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
  /** For memory: the bytes that the user's code held at the end, whenever it allocated them. */
  readonly held?: number;
  /** A sentence for the user. */
  readonly summary: string;
  /** The absolute path of the standard profile file. */
  readonly savedFile: string | null;
}

/** A row's amount with its unit, such as `1.20 s` or `3.4 MiB`. */
export function describeAmount(kind: Profile['kind'], amount: number): string {
  if (kind === 'cpu') return amount < 1000 ? `${Math.round(amount)} ms` : `${(amount / 1000).toFixed(2)} s`;
  if (amount < 1024) return `${Math.round(amount)} B`;
  return amount < 1024 ** 2 ? `${(amount / 1024).toFixed(1)} KiB` : `${(amount / 1024 ** 2).toFixed(1)} MiB`;
}
