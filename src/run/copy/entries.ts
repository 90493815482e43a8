export interface FolderEntry {
  readonly kind: 'folder';
  readonly children: Map<string, CopyEntry>;
  /** A build cache: it starts empty and survives resets. */
  readonly kept?: boolean;
  /** Its inode and time of birth in the copy. */
  identity?: string;
}

/** `stamp` is its metadata in the copy, as it was written. */
export type LeafEntry = { stamp?: string } & (
  | { readonly kind: 'file'; readonly source: string; size: number; atimeMs: number; mtimeMs: number }
  | { readonly kind: 'link'; readonly target: string; readonly toFolder: boolean }
  | { readonly kind: 'text'; readonly text: string }
);

/** What the copy should hold at one path. `hidden` is something of the original that runs must not see. */
export type CopyEntry = FolderEntry | LeafEntry | { readonly kind: 'hidden' };

export function folderEntry(children: Iterable<readonly [string, CopyEntry]> = []): FolderEntry {
  return { kind: 'folder', children: new Map(children) };
}

/** The paths of a plan's hidden entries. */
export function hiddenIn(folder: FolderEntry, prefix = ''): string[] {
  return [...folder.children].flatMap(([name, entry]) =>
    entry.kind === 'folder' ? hiddenIn(entry, `${prefix}${name}/`) : entry.kind === 'hidden' ? [prefix + name] : [],
  );
}
