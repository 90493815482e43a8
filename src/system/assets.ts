import path from 'node:path';

// The bundles and their assets share dist/. Tests and scripts run this file from src/system instead.
const bundled = path.basename(__dirname) !== 'system';

/** A tree-sitter runtime or grammar file. */
export function wasmPath(name: string): string {
  const folder = bundled ? 'wasm' : '../../node_modules/@vscode/tree-sitter-wasm/wasm';
  return path.join(__dirname, folder, name);
}

/** The worker that runs a pack's script, and the Lua runtime that it loads. */
export function luaPaths(): { worker: string; wasm: string } {
  return {
    worker: path.join(__dirname, bundled ? 'lua-worker.js' : '../fixers/packs/lua-worker.cjs'),
    wasm: path.join(__dirname, bundled ? 'wasm' : '../../node_modules/wasmoon/dist', 'glue.wasm'),
  };
}

/** The worker that runs the engine for the editor. Only the extension's build has it. */
export function engineWorkerPath(): string {
  return path.join(__dirname, bundled ? '.' : '../../dist', 'editor-worker.js');
}

/** A file of src/probes, which runs inside the user's program. */
export function probePath(name: string): string {
  return path.join(__dirname, bundled ? 'probes' : '../probes', name);
}

/** A file of examples/. */
export function examplePath(name: string): string {
  return path.join(__dirname, bundled ? '..' : '../..', 'examples', name);
}
