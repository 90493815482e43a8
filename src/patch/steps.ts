import { decodeText, encodeText, readAs, settleEncoding, type Encoding } from '../files/encoding';
import { differOnlyInCase, patchablePath } from '../files/paths';
import { readStored, type StoredFile } from '../files/source';
import { flatMapAsync } from '../system/lists';
import { sourcePath } from './changes';
import type { FileChange, Patch } from './patch';

/** With no mode, a new file gets the default one. */
export interface Content {
  readonly bytes: Buffer;
  readonly mode?: number;
}

/** What a patch does to one path on disk. Null is no file. */
export interface FileWrite {
  readonly path: string;
  readonly found: StoredFile | null;
  /** What the patch starts from. It differs from `found` when it was made against other text. */
  readonly before: Content | null;
  readonly after: Content | null;
  /** For each half of a rename, the path of the other. */
  readonly twin?: string;
}

/** The patch's own encoding, unless the file has been saved in another since. */
function storedEncoding({ before, encoding }: FileChange, found: StoredFile | null): Encoding {
  if (found && encoding && readAs(found.bytes, encoding)?.text === before) return encoding;
  const decoded = found && decodeText(found.bytes);
  return decoded ? settleEncoding(decoded, encoding).encoding : (encoding ?? 'utf8');
}

async function stepsOf(root: string, change: FileChange): Promise<FileWrite[]> {
  const source = await patchablePath(root, sourcePath(change));
  const found = await readStored(root, source);
  const encoding = storedEncoding(change, found);
  const mode = found?.mode ?? change.mode;
  const before = change.before === null ? null : { bytes: encodeText(source, change.before, encoding), mode };
  const after =
    change.after === null
      ? null
      : { bytes: encodeText(change.path, change.after, change.newEncoding ?? encoding), mode: change.newMode ?? mode };
  if (change.renamedFrom === undefined) return [{ path: source, found, before, after }];
  const real = await patchablePath(root, change.path);
  // Where case is ignored both names are one file, so removing the old name last would remove the new one.
  const changesCase = differOnlyInCase(source, change.path);
  const isOneFile = changesCase && real === source;
  const target = isOneFile ? change.path : real;
  const removal = { path: source, found, before, after: null, twin: target };
  const other = isOneFile ? null : await readStored(root, real);
  const creation = { path: target, found: other, before: null, after, twin: source };
  return changesCase ? [removal, creation] : [creation, removal];
}

/** The patch as bytes, in the order to write them. Paths are checked again, since links may have changed. */
export function planSteps(root: string, patch: Patch): Promise<FileWrite[]> {
  return flatMapAsync(patch.changes, (change) => stepsOf(root, change));
}

export function sameBytes(first: Content | null, second: Content | null): boolean {
  return first && second ? first.bytes.equals(second.bytes) : first === second;
}
