import { readFile } from 'node:fs/promises';
import path from 'node:path';

/** @typedef {{ name: string, code: string, imports: string[], lazyImports: string[] }} Piece */

/** Reading a file of this size holds the extension host for a few milliseconds. */
const fileBytes = 80_000;
const loaderFile = 'editor-loader.js';
/** @type {import('esbuild').TransformOptions} */
const forNode = { platform: 'node', target: 'node20', minify: true, supported: { 'dynamic-import': false } };

/**
 * Packs the hundreds of pieces of the editor's split bundle into a few files. Each piece stays a function that runs only
 * when it is needed, and `import()` runs them in turns: see `piece-loader.cjs`.
 * @param {typeof import('esbuild')} esbuild
 * @param {readonly import('esbuild').OutputFile[]} outputs ES modules, with no limit on a line's length.
 * @param {readonly string[]} entries The files that keep their names, the most urgent first.
 * @returns {Promise<[path: string, text: string][]>}
 */
export async function packPieces(esbuild, outputs, entries) {
  const pieces = await Promise.all(outputs.map((output) => readPiece(esbuild, output)));
  const byName = new Map(pieces.map((piece) => [piece.name, piece]));
  const roots = entries.flatMap((entry) => byName.get(nameOf(entry)) ?? []);
  const files = groupByFirstUse(roots, byName).map((group, index) => ({ file: `editor-part-${index + 1}.js`, group }));
  const index = files.flatMap(({ file, group }) => group.map(({ name, imports }) => [name, [file, ...imports]]));
  const loader = await readFile(new URL('piece-loader.cjs', import.meta.url), 'utf8');
  /** @type {(piece: Piece) => string} */
  const asMember = ({ name, code }) => `"${name}"(module, __loader) {\n${code}\n}`;
  const texts = [
    ...roots.map(({ name, code }) => [`${name}.js`, code.replaceAll('__loader', `require("./${loaderFile}")`)]),
    ...files.map(({ file, group }) => [file, `module.exports = {${group.map(asMember).join(',')}};`]),
    [loaderFile, loader.replace('= PIECES', () => `= ${JSON.stringify(Object.fromEntries(index))}`)],
  ];
  const folder = path.dirname(outputs[0]?.path ?? '');
  return Promise.all(
    texts.map(async ([file = '', text = '']) => {
      // Node prints the whole line that an uncaught error came from.
      const { code } = await esbuild.transform(text, { ...forNode, format: 'cjs', lineLimit: 200 });
      return [path.join(folder, file), code];
    }),
  );
}

/** A piece's hash is enough of a name. @param {string} file */
function nameOf(file) {
  return path.basename(file, '.js').replace(/^editor-.+-(?=[A-Z\d]{8}$)/, '');
}

/**
 * @param {typeof import('esbuild')} esbuild
 * @param {import('esbuild').OutputFile} output
 * @returns {Promise<Piece>}
 */
async function readPiece(esbuild, { path: file, text }) {
  /** @type {(source: string, call: string, method: string) => [string, string[]]} */
  const redirect = (source, call, method) => {
    const calls = new RegExp(String.raw`\b${call}\("\./(editor-[^"]+\.js)"\)`, 'g');
    const names = [...source.matchAll(calls)].map(([, target = '']) => nameOf(target));
    return [source.replace(calls, (_, target) => `__loader.${method}("${nameOf(String(target))}")`), names];
  };
  const [module, lazyImports] = redirect(text, 'import', 'load');
  // As a namespace import, each source file would copy the editor's whole API.
  const direct = module.replace(/\bimport ?\* ?as ([\w$]+) from ?"vscode"/g, 'var $1=require("vscode")');
  const { code: script } = await esbuild.transform(direct, { ...forNode, format: 'cjs' });
  const [code, imports] = redirect(script, 'require', 'get');
  return { name: nameOf(file), code, imports, lazyImports };
}

/**
 * Puts pieces that are first needed at about the same time in one file.
 * @param {readonly Piece[]} roots
 * @param {ReadonlyMap<string, Piece>} byName
 * @returns {Piece[][]}
 */
function groupByFirstUse(roots, byName) {
  const placed = new Set(roots);
  /** @type {(names: readonly string[], seen?: Set<Piece>) => Piece[]} */
  const unplaced = (names, seen = new Set(placed)) =>
    names.flatMap((name) => {
      const piece = byName.get(name);
      if (!piece || seen.has(piece)) return [];
      seen.add(piece);
      return [...unplaced(piece.imports, seen), piece];
    });
  /** @type {(group: readonly Piece[]) => number} */
  const bytesOf = (group) => group.reduce((bytes, { code }) => bytes + code.length, 0);
  /** @type {Piece[][]} */
  const files = [];
  /** @type {(names: readonly string[], mayShare: boolean) => string[]} */
  const place = (names, mayShare) => {
    const group = unplaced(names);
    for (const piece of group) {
      const last = files.at(-1);
      const fits = last && bytesOf([...last, ...(piece === group[0] ? group : [piece])]) <= fileBytes;
      if (fits && (mayShare || piece !== group[0])) last.push(piece);
      else files.push([piece]);
      placed.add(piece);
    }
    return group.flatMap(({ lazyImports }) => lazyImports);
  };
  for (const root of roots) {
    let wanted = [...root.lazyImports, ...place(root.imports, false)];
    // What activation itself may import shares no file, so that it never reads more than it needs.
    for (let mayShare = root !== roots[0]; wanted.length > 0; mayShare = true) {
      const smallestFirst = wanted.toSorted((a, b) => bytesOf(unplaced([a])) - bytesOf(unplaced([b])));
      wanted = smallestFirst.flatMap((name) => place([name], mayShare));
    }
  }
  return files;
}
