import fs from 'node:fs';
import Module, { createRequire } from 'node:module';
import path from 'node:path';
import { Script } from 'node:vm';
import { stateFolder } from '../system/state-folder';

interface Compilable {
  exports: unknown;
  _compile: (this: Compilable, source: string, file: string) => unknown;
}

/** A piece's name holds the hash of its text, so a cache can never be that of other code. */
const piece = /^cli-.+-[A-Z\d]{8}\.js$/;
const keptMs = 30 * 86_400_000;

/**
 * Keeps V8's compiled form of the bundle's pieces between runs. Compiling is most of what a small fix costs, and Node 20
 * has no cache of its own. Any fault here only makes the next start slower.
 */
export function cacheCompiledCode(): void {
  let folder: string;
  try {
    folder = stateFolder('compiled');
  } catch {
    return;
  }
  const uncached = new Map<string, Script>();
  const prototype = Module.prototype as unknown as Compilable;
  const compile = prototype._compile;
  prototype._compile = function (source, file): unknown {
    if (path.dirname(file) !== __dirname || !piece.test(path.basename(file))) return compile.call(this, source, file);
    const cache = path.join(folder, `${path.basename(file, '.js')}-${process.arch}-${process.version}`);
    const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
    const script = new Script(Module.wrap(source), { filename: file, cachedData });
    if (!cachedData || script.cachedDataRejected) uncached.set(cache, script);
    const run = script.runInThisContext() as (...values: unknown[]) => unknown;
    return run.call(this.exports, this.exports, createRequire(file), this, file, __dirname);
  };
  // Only by now have the functions that a run needs been compiled.
  process.once('exit', () => store(folder, uncached));
}

function store(folder: string, scripts: ReadonlyMap<string, Script>): void {
  try {
    for (const file of scripts.size > 0 ? fs.readdirSync(folder).map((name) => path.join(folder, name)) : []) {
      if (Date.now() - fs.statSync(file).mtimeMs > keptMs) fs.rmSync(file);
    }
    for (const [cache, script] of scripts) {
      fs.writeFileSync(`${cache}.${process.pid}`, script.createCachedData(), { flush: true });
      fs.renameSync(`${cache}.${process.pid}`, cache);
    }
  } catch {
    // Another run may be tidying the same folder.
  }
}
