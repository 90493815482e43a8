import fs from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { Script } from 'node:vm';
import { version } from '../../package.json';
import { stateFolder, statePath } from '../system/state-folder';

const keptMs = 30 * 86_400_000;

interface Compiled {
  /** As bytes, which are read without being copied. */
  readonly source: Buffer;
  readonly cachedData: Uint8Array;
}

function isCompiled(stored: unknown): stored is Compiled {
  const { source, cachedData } = Object(stored) as Partial<Compiled>;
  return Buffer.isBuffer(source) && cachedData instanceof Uint8Array;
}

function readCache(name: string): Map<unknown, unknown> {
  try {
    const stored: unknown = deserialize(fs.readFileSync(path.join(statePath('compiled'), name)));
    return stored instanceof Map ? stored : new Map();
  } catch {
    return new Map();
  }
}

/** The bundle's pieces and V8's compiled form of them, in one file. Any fault here only makes the next start slower. */
export class CompiledPieces {
  // Only the functions that a run called are compiled, and the two languages call different ones.
  private readonly language = process.argv.slice(2).some((word) => /\bpy/.test(word)) ? 'python' : 'other';
  private readonly name = `${version}-${this.language}-${process.arch}-${process.version}`;
  private readonly cache = readCache(this.name);
  private readonly scripts = new Map<string, { source: Buffer; script: Script }>();
  private isIncomplete = false;

  constructor(private readonly piecesFolder: string) {}

  /** A piece as a function of CommonJS's variables. */
  script(piece: string): Script {
    const filename = this.piecesFolder + path.sep + piece;
    const stored = this.cache.get(piece);
    const { source, cachedData } = isCompiled(stored)
      ? stored
      : { source: fs.readFileSync(filename), cachedData: undefined };
    const script = new Script(Module.wrap(source.toString()), { filename, cachedData });
    this.isIncomplete ||= !cachedData || script.cachedDataRejected === true;
    this.scripts.set(piece, { source, script });
    return script;
  }

  /** A run that needed a new piece has also called new functions of the old ones, so all are stored again. */
  store(): void {
    if (!this.isIncomplete) return;
    try {
      const current = new Set<unknown>(fs.readdirSync(this.piecesFolder));
      const cache = new Map([...this.cache].filter(([piece]) => current.has(piece)));
      for (const [piece, { source, script }] of this.scripts)
        cache.set(piece, { source, cachedData: script.createCachedData() });
      const folder = stateFolder('compiled');
      const file = path.join(folder, this.name);
      // V8 trusts what it is given, so a torn file must never get the name.
      fs.writeFileSync(`${file}.${process.pid}`, serialize(cache), { flush: true });
      fs.renameSync(`${file}.${process.pid}`, file);
      for (const other of fs.readdirSync(folder).map((name) => path.join(folder, name))) {
        if (Date.now() - fs.statSync(other).mtimeMs > keptMs) fs.rmSync(other);
      }
    } catch {
      // The folder may be read-only, or another run may be tidying it.
    }
  }
}
