import type { SourceFile } from '../../context/code/codebase';
import type { TextEdit } from '../../patch';

/** Offsets are into the file's text. */
export type Replacement = TextEdit;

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
