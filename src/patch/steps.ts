import { sourcePath } from './changes';
import { decodeText, encodeText, settleEncoding } from './encoding';
import type { FileChange, Patch } from './patch';
import { differOnlyInCase, patchablePath } from './paths';
import { readStored, type StoredFile } from './source';

/** With no mode, a new file gets the default one. */
export interface Content {
  readonly bytes: Buffer;
  readonly mode?: number;
}

/** What a patch does to one path on disk. Null is no file. */
export interface Step {
  readonly path: string;
  readonly found: StoredFile | null;
  /** What the patch starts from. It differs from `found` when it was made against other text. */
  readonly before: Content | null;
  readonly after: Content | null;
}

async function stepsOf(root: string, change: FileChange): Promise<Step[]> {
  const source = await patchablePath(root, sourcePath(change));
  const found = await readStored(root, source);
  const decoded = found && decodeText(found.bytes);
  const encoding = decoded ? settleEncoding(decoded, change.encoding) : (change.encoding ?? 'utf8');
  const mode = found?.mode ?? change.mode;
  const before = change.before === null ? null : { bytes: encodeText(source, change.before, encoding), mode };
  const after =
    change.after === null
      ? null
      : { bytes: encodeText(change.path, change.after, change.newEncoding ?? encoding), mode: change.newMode ?? mode };
  if (change.renamedFrom === undefined) return [{ path: source, found, before, after }];
  const removal = { path: source, found, before, after: null };
  const target = await patchablePath(root, change.path);
  // Where case is ignored both names are one file, so removing the old name last would remove the new one.
  if (differOnlyInCase(source, change.path)) {
    const other = target === source ? null : await readStored(root, target);
    return [removal, { path: target === source ? change.path : target, found: other, before: null, after }];
  }
  return [{ path: target, found: await readStored(root, target), before: null, after }, removal];
}

/** The patch as bytes, in the order to write them. Paths are checked again, since links may have changed. */
export async function planSteps(root: string, patch: Patch): Promise<Step[]> {
  const steps: Step[] = [];
  for (const change of patch.changes) steps.push(...(await stepsOf(root, change)));
  return steps;
}

export function sameBytes(first: Content | null, second: Content | null): boolean {
  return first && second ? first.bytes.equals(second.bytes) : first === second;
}
