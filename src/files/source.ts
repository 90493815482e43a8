import fs from 'node:fs';
import path from 'node:path';
import { describeError, TracefixError } from '../system/errors';
import { limits } from '../system/limits';
import type { Project } from '../system/project';
import { shareThread } from '../system/share-thread';
import { decodeText, type DecodedText } from './encoding';
import { followLinks, isMissing, normalisePath } from './paths';

/** A text file at one moment. */
export interface FileState extends DecodedText {
  readonly mode?: number;
}

export interface StoredFile {
  readonly bytes: Buffer;
  readonly mode: number;
  readonly modifiedMs: number;
}

export function checkSize(file: string, byteCount: number): void {
  if (byteCount <= limits.sourceFileBytes) return;
  const message = `${file} is over the limit of ${limits.sourceFileBytes / 2 ** 20} MiB for a source file.`;
  throw new TracefixError('file-too-large', message, 'Change it by hand.');
}

export function binaryFileError(file: string): TracefixError {
  return new TracefixError('file-binary', `${file} holds binary data.`, 'Tracefix reads and changes text files only.');
}

export function decodeFile(file: string, bytes: Buffer, inEditor?: string): DecodedText {
  const decoded = decodeText(bytes, inEditor);
  if (!decoded) throw binaryFileError(file);
  return decoded;
}

/** Null when there is no regular file at that path. */
export async function readStored(root: string, file: string): Promise<StoredFile | null> {
  const absolute = path.join(root, file);
  await shareThread();
  try {
    const stats = fs.statSync(absolute);
    if (!stats.isFile()) return null;
    checkSize(file, stats.size);
    return { bytes: fs.readFileSync(absolute), mode: stats.mode & 0o7777, modifiedMs: stats.mtimeMs };
  } catch (cause) {
    if (isMissing(cause)) return null;
    if (cause instanceof TracefixError) throw cause;
    const message = `Could not read ${file}: ${describeError(cause)}.`;
    throw new TracefixError('file-unreadable', message, 'Check its permissions.', { cause });
  }
}

/** The overlay's text or the disk's, with the disk's encoding and mode. `file` has been checked. */
export async function readState(project: Project, file: string): Promise<FileState | null> {
  const text = project.overlay.get(file);
  if (text === null) return null;
  const stored = await readStored(project.root, file);
  const inEditor = project.encodings?.get(file);
  if (text === undefined) return stored && { ...decodeFile(file, stored.bytes, inEditor), mode: stored.mode };
  return { text, encoding: (stored && decodeText(stored.bytes, inEditor)?.encoding) ?? 'utf8', mode: stored?.mode };
}

/**
 * A file's text, overlay first, with its own line endings and no BOM; null if it is absent.
 * Throws a TracefixError for a binary or oversized file, and for a path that leaves the project.
 */
export async function readSource(project: Project, file: string): Promise<string | null> {
  const relative = normalisePath(project.root, file);
  const unsaved = project.overlay.get(relative);
  if (unsaved !== undefined) return unsaved;
  return (await readState(project, await followLinks(project.root, relative)))?.text ?? null;
}
