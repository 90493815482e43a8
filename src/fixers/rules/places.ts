import type { SourceFile } from '../../context/code/codebase';

/** Offsets are into the file's text. */
export interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export interface FileEdit {
  readonly file: SourceFile;
  readonly replacements: readonly Replacement[];
}

/** One of the user's frames, in today's text of its file. */
export interface PlacedFrame {
  readonly file: SourceFile;
  readonly line: number;
  /** From 1, where the output gives one. */
  readonly column?: number;
  readonly function?: string;
}
