export interface EvidenceSection {
  readonly kind: 'failure' | 'values' | 'code';
  /** For code, the project path and its lines. */
  readonly title: string;
  readonly text: string;
  /** For code: why it is shown, in a few words. */
  readonly why?: string;
  /** For code. When there is too little room, the highest goes first. */
  readonly rank?: number;
}

/** What is known about a failure, cut to a token budget. Secrets are already removed. */
export interface Evidence {
  /** In reading order, the failure first. */
  readonly sections: readonly EvidenceSection[];
  /** Titles of what the budget left out. */
  readonly omitted: readonly string[];
  /** For the user and the model: a line that has moved, a stale source map, a frame outside the project. */
  readonly notes: readonly string[];
  /** Project paths whose code is shown, the most relevant first. */
  readonly files: readonly string[];
}
