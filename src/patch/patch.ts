import type { Encoding } from '../files/encoding';

/** One file's change. Texts keep their own line endings and have no BOM. */
export interface FileChange {
  /** The project path after the change; for a deletion, the deleted one. */
  readonly path: string;
  /** The project path before the change, for a rename. */
  readonly renamedFrom?: string;
  /** Null for a new file. */
  readonly before: string | null;
  /** Null for a deleted file. */
  readonly after: string | null;
  /** How `before` is stored, when that is not plain UTF-8. */
  readonly encoding?: Encoding;
  /** How `after` is stored, when the change alters that. */
  readonly newEncoding?: Encoding;
  /** The permission bits before the change, for a file that is deleted, renamed or given another mode. */
  readonly mode?: number;
  /** The permission bits after the change, when it sets them. */
  readonly newMode?: number;
}

/** Changes to a project. Making one writes nothing. */
export interface Patch {
  readonly changes: readonly FileChange[];
}

/** What a model may ask for. Paths are unchecked. */
export type Edit =
  | { readonly kind: 'replace'; readonly path: string; readonly search: string; readonly replace: string }
  | { readonly kind: 'create'; readonly path: string; readonly text: string }
  | { readonly kind: 'delete'; readonly path: string }
  | { readonly kind: 'rename'; readonly path: string; readonly to: string };
