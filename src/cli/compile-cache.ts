import Module, { createRequire } from 'node:module';
import path from 'node:path';
import { CompiledPieces } from './compiled-pieces';

interface Compilable {
  exports: unknown;
  _compile: (this: Compilable, source: string, file: string) => unknown;
}

/** A piece's name holds the hash of its text, so a cache can never be that of other code. */
const piece = /^cli-.+-[A-Z\d]{8}\.js$/;

/**
 * Loads the bundle's pieces from their compiled form. Compiling is most of what a small fix costs, and Node 20 has no cache
 * of its own.
 */
export function cacheCompiledCode(): void {
  const compiled = new CompiledPieces(__dirname);
  const pieces = new Map<string, { exports: unknown }>();
  const requireOther = createRequire(__filename);
  const runPiece = (name: string, module: { exports: unknown }): void => {
    const file = __dirname + path.sep + name;
    const script = compiled.script(name);
    pieces.set(`./${name}`, module);
    const run = script.runInThisContext() as (...values: unknown[]) => unknown;
    run.call(module.exports, module.exports, requirePiece, module, file, __dirname);
  };
  // The pieces ask for each other about a thousand times, and Node would search for each.
  const requirePiece = Object.assign((id: string): unknown => {
    const name = id.slice(2);
    if (!pieces.has(id) && id.startsWith('./') && piece.test(name)) runPiece(name, { exports: {} });
    return pieces.has(id) ? pieces.get(id)?.exports : requireOther(id);
  }, requireOther);
  // Those that were loaded before this ran must not run twice.
  for (const [file, module] of Object.entries(requireOther.cache))
    if (module && path.dirname(file) === __dirname) pieces.set(`./${path.basename(file)}`, module);

  const prototype = Module.prototype as unknown as Compilable;
  const compile = prototype._compile;
  prototype._compile = function (source, file): unknown {
    if (path.dirname(file) !== __dirname || !piece.test(path.basename(file))) return compile.call(this, source, file);
    return runPiece(path.basename(file), this);
  };
  // Only by now have the functions that a run needs been compiled.
  process.once('exit', () => compiled.store());
}
