import { readFile } from 'node:fs/promises';
import { Parser } from '@vscode/tree-sitter-wasm';
import { wasmPath } from './assets';

// The package is CommonJS, so an `import()` of it would give these names in one build and not in another.
export { Language, Parser } from '@vscode/tree-sitter-wasm';

const pageBytes = 65_536;
/** The runtime's import of a memory, with the least size of that as two bytes of LEB128. */
const memoryImport = (pages: number): Buffer =>
  Buffer.from(`\x03env\x06memory\x02\x01\x80${String.fromCharCode(pages >> 7)}`, 'latin1');
const pages = { asShipped: 512, atStart: 128 };

/** The runtime asks for 32 MB at once, which makes V8 collect its whole heap. Its memory grows, so it can start with less. */
export async function startRuntime(): Promise<void> {
  const wasmBinary = await readFile(wasmPath('tree-sitter.wasm'));
  const at = wasmBinary.indexOf(memoryImport(pages.asShipped));
  if (at >= 0) memoryImport(pages.atStart).copy(wasmBinary, at);
  const options = { locateFile: wasmPath, wasmBinary, INITIAL_MEMORY: at >= 0 ? pages.atStart * pageBytes : undefined };
  await Parser.init(options);
}
