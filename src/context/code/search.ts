import { isUtf8 } from 'node:buffer';
import { closeSync, constants, openSync, readSync } from 'node:fs';
import { decodeText } from '../../files/encoding';
import { listFiles } from '../../files/listing';
import { sharedFolders } from '../../files/read';
import { languageOf } from '../../languages';
import { limits } from '../../system/limits';
import type { Project } from '../../system/project';
import { shareThread } from '../../system/share-thread';

type SearchedFile = { readonly path: string; readonly text: string };

const mostBytesSearched = 256 * 1024 * 1024;
const mostBytesKept = 32 * 1024 * 1024;
/** Weighing every word of a text costs far more than searching it for one. */
const mostRead = { files: 3_000, characters: 24 * 1024 * 1024 };
// Since the listing, a file may have become a link or a pipe.
const readFlags = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);
const withoutGrammar = /\.(?:vue|svelte|kt|scala|c|cc|cpp|cxx|h|hpp|cs|rb|php|swift)$/i;

/** Minified code and Python's stubs only repeat what is written elsewhere. */
export function isSourceFile(file: string): boolean {
  return (languageOf(file) !== undefined || withoutGrammar.test(file)) && !/\.(?:min\.js|pyi)$/i.test(file);
}

/** Goes through source files by their bytes, with no index and no parsing. A hit is a candidate, to be opened and checked. */
export class TextSearch {
  private readonly kept = new Map<string, Buffer>();
  private keptBytes = 0;
  private scratch: Buffer | undefined;

  constructor(
    private readonly project: Project,
    private readonly signal: AbortSignal,
  ) {}

  /** The source files that hold `text`, those nearest to `near` first. */
  async *find(text: string, near: string, accepts = isSourceFile): AsyncGenerator<SearchedFile> {
    const files = (await listFiles(this.project)).files
      .filter(accepts)
      .map((path) => ({ path, nearness: sharedFolders(near, path) }));
    const wanted = Buffer.from(text);
    let bytesRead = 0;
    for (const { path } of files.sort((a, b) => b.nearness - a.nearness)) {
      await shareThread(this.signal);
      const bytes = this.kept.get(path) ?? this.read(path);
      if (bytes?.includes(wanted)) yield { path, text: bytes.toString().replace(/^\uFEFF/, '') };
      if ((bytesRead += bytes?.length ?? 0) > mostBytesSearched) return;
    }
  }

  /** The source files nearest to `near`, up to a fixed amount of reading. */
  async *nearest(near: string): AsyncGenerator<SearchedFile> {
    let [files, characters] = [0, 0];
    for await (const source of this.find('', near)) {
      yield source;
      if (++files === mostRead.files || (characters += source.text.length) > mostRead.characters) return;
    }
  }

  /** In UTF-8. Undefined for a file that is binary, unreadable or over the size limit. */
  private read(file: string): Buffer | undefined {
    const content = this.project.overlay.get(file) ?? this.readStored(file);
    const bytes = content === undefined ? undefined : Buffer.from(content);
    if (bytes && (this.keptBytes += bytes.length) <= mostBytesKept) this.kept.set(file, bytes);
    return bytes;
  }

  private readStored(file: string): Buffer | string | undefined {
    const scratch = (this.scratch ??= Buffer.allocUnsafe(limits.sourceFileBytes + 1));
    let descriptor: number | undefined;
    try {
      descriptor = openSync(`${this.project.root}/${file}`, readFlags);
      const bytes = scratch.subarray(0, readSync(descriptor, scratch));
      if (bytes.length === scratch.length) return undefined;
      return isUtf8(bytes) ? bytes : decodeText(bytes, this.project.encodings?.get(file))?.text;
    } catch {
      return undefined;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}
