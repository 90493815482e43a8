import fs from 'node:fs/promises';
import path from 'node:path';
import { canEncode, decodeText, encodeText } from '../files/encoding';
import { patchablePath } from '../files/paths';
import { readStored } from '../files/source';
import { orNothing } from '../system/errors';
import type { Project } from '../system/project';
import type { Patch } from './patch';
import { planSteps, type Content } from './steps';

async function replaceFile(root: string, file: string, content: Content | null): Promise<void> {
  const absolute = path.join(root, file);
  // Removing it first gets past a read-only mode, and never writes through a hard link.
  await fs.rm(absolute, { force: true });
  if (!content) return;
  await fs.mkdir(path.dirname(absolute), { recursive: true });
  await fs.writeFile(absolute, content.bytes, { flag: 'wx' });
  if (content.mode !== undefined) await fs.chmod(absolute, content.mode);
}

/** Writes a patch into a copy of the project, keeping encodings and modes. There is no journal: a copy is disposable. */
export async function writePatch(root: string, patch: Patch): Promise<void> {
  for (const step of await planSteps(root, patch)) await replaceFile(root, step.path, step.after);
}

/** Writes an overlay into a copy of the project. Buffers of files that no patch may change, such as libraries, are left out. */
export async function writeOverlay(
  root: string,
  overlay: Project['overlay'],
  encodings?: Project['encodings'],
): Promise<void> {
  for (const [given, text] of overlay) {
    const file = await orNothing(patchablePath(root, given));
    if (file === undefined) continue;
    const found = await readStored(root, file).catch(() => null);
    const stored = (found && decodeText(found.bytes, encodings?.get(given))?.encoding) ?? 'utf8';
    // An editor that read the file as UTF-8 would save it as that.
    const bytes = text === null ? null : canEncode(text, stored) ? encodeText(file, text, stored) : Buffer.from(text);
    await replaceFile(root, file, bytes && { bytes, mode: found?.mode });
  }
}
