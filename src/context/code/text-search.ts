import { closeSync, constants, openSync, readSync } from 'node:fs';
import { limits } from '../../system/limits';
import type { Project } from '../../system/project';
import { shareThread } from '../../system/share-thread';
import { sourcesNear } from './search';

const mostBytesRead = 256 * 1024 * 1024;
const mostBytesKept = 32 * 1024 * 1024;
// Since the listing, a file may have become a link or a pipe.
const readFlags = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

/** Finds source files by their raw bytes, with no index and no parsing. A hit is a candidate, to be opened and checked. */
export class TextSearch {
  private readonly kept = new Map<string, Buffer>();
  private keptBytes = 0;
  private scratch: Buffer | undefined;

  constructor(
    private readonly project: Project,
    private readonly signal: AbortSignal,
  ) {}

  /** The accepted source files that hold `text`, those nearest to `near` first. */
  async *find(
    text: string,
    near: string,
    accepts: (file: string) => boolean,
  ): AsyncGenerator<{ path: string; text: string }> {
    const files = (await sourcesNear(this.project, near)).filter(accepts);
    const wanted = Buffer.from(text);
    let bytesRead = 0;
    for (const path of files) {
      const bytes = this.kept.get(path) ?? this.read(path);
      if (bytes.includes(wanted)) yield { path, text: bytes.toString().replace(/^\uFEFF/, '') };
      if ((bytesRead += bytes.length) > mostBytesRead) return;
      await shareThread(this.signal);
    }
  }

  /** Empty for a file that is unreadable or over the size limit. */
  private read(file: string): Buffer {
    const unsaved = this.project.overlay.get(file);
    const bytes = Buffer.from(typeof unsaved === 'string' ? Buffer.from(unsaved) : this.readStored(file));
    if ((this.keptBytes += bytes.length) <= mostBytesKept) this.kept.set(file, bytes);
    return bytes;
  }

  private readStored(file: string): Buffer {
    const scratch = (this.scratch ??= Buffer.allocUnsafe(limits.sourceFileBytes + 1));
    let descriptor: number | undefined;
    try {
      descriptor = openSync(`${this.project.root}/${file}`, readFlags);
      const size = readSync(descriptor, scratch);
      return scratch.subarray(0, size < scratch.length ? size : 0);
    } catch {
      return scratch.subarray(0, 0);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}
