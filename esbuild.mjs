// Builds dist/. --fast leaves out the library's type declarations; --debug gives readable code with source maps.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { repairGlobalGitInstall } from './scripts/build/global-git-install.mjs';
import { thirdPartyNotices } from './scripts/build/notices.mjs';
import { packPieces } from './scripts/build/pack-pieces.mjs';
import { asCommonJs, inOneFile, loadedOnUse, plainTreeSitterRequire } from './scripts/build/split-bundle.mjs';

const root = path.dirname(fileURLToPath(import.meta.url));
const dist = path.join(root, 'dist');
const grammars = Object.keys(JSON.parse(readFileSync(path.join(root, 'src/languages/grammars.json'), 'utf8')));

/** @type {import('esbuild').BuildOptions} */
const forNode = { platform: 'node', format: 'cjs', target: 'node20' };

/** @type {import('esbuild').BuildOptions} */
const split = {
  ...forNode,
  format: 'esm',
  splitting: true,
  plugins: [loadedOnUse('iconv-lite', 'encodings.js'), plainTreeSitterRequire],
};

/** The package's MCP server is a command line of its own, so that it shares the engine with the extension. */
const editorEntries = {
  extension: 'src/extension.ts',
  'editor-worker': 'src/engine/worker.ts',
  'editor-cli': 'src/cli/main.ts',
};

/** @type {import('esbuild').BuildOptions[]} */
const bundles = [
  {
    ...split,
    entryPoints: editorEntries,
    lineLimit: 0,
    chunkNames: 'editor-[name]-[hash]',
    external: ['vscode'],
    plugins: [...(split.plugins ?? []), inOneFile(path.join(root, 'src/extension.ts'))],
  },
  { ...split, entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts' }, chunkNames: 'cli-[name]-[hash]' },
  { ...forNode, entryPoints: { 'lua-worker': 'src/fixers/packs/lua-worker.cjs', encodings: 'iconv-lite' } },
  {
    entryPoints: { 'webview/main': 'webview-ui/main.tsx' },
    platform: 'browser',
    format: 'iife',
    target: 'es2022',
    jsx: 'automatic',
    jsxImportSource: 'preact',
    loader: { '.ttf': 'file' },
    assetNames: 'webview/[name]',
  },
];

/**
 * The files that are shipped as they are, by their path in dist/.
 * @returns {[string, Uint8Array][]}
 */
function copiedAssets() {
  const wasmFolder = path.join(root, 'node_modules/@vscode/tree-sitter-wasm/wasm');
  const wasmFiles = ['tree-sitter.wasm', ...grammars.map((grammar) => `tree-sitter-${grammar}.wasm`)];
  const probeFolder = path.join(root, 'src/probes');
  const probeFiles = readdirSync(probeFolder, { recursive: true, encoding: 'utf8' });
  /** @type {(from: string, to: string) => (name: string) => [string, Uint8Array]} */
  const copy = (from, to) => (name) => [path.join(to, name), readFileSync(path.join(from, name))];
  return [
    ...wasmFiles.map(copy(wasmFolder, 'wasm')),
    copy(path.join(root, 'node_modules/wasmoon/dist'), 'wasm')('glue.wasm'),
    ...probeFiles.filter((name) => /\.(py|[cm]?js)$/.test(name)).map(copy(probeFolder, 'probes')),
  ];
}

/**
 * One bundle's files, as Node loads them. A debug build leaves the editor's pieces apart, each with its source map.
 * @param {typeof import('esbuild')} esbuild
 * @param {import('esbuild').BuildOptions} bundle
 * @param {import('esbuild').OutputFile[]} outputs
 * @param {boolean} debug
 * @returns {Promise<(readonly [path: string, content: string | Uint8Array])[]>}
 */
async function finish(esbuild, { splitting, entryPoints }, outputs, debug) {
  if (entryPoints === editorEntries && !debug) return packPieces(esbuild, outputs, Object.keys(editorEntries));
  return splitting ? asCommonJs(esbuild, outputs, debug) : outputs.map((output) => [output.path, output.contents]);
}

/**
 * Everything in dist/, by its path there.
 * @param {{ fast?: boolean, debug?: boolean }} flags
 * @returns {Promise<Map<string, string | Uint8Array>>}
 */
async function buildFiles({ fast, debug }) {
  // Imported this late because a global install from git gets here before it has any package.
  const esbuild = await import('esbuild');
  const results = await Promise.all(
    bundles.map((bundle) =>
      esbuild.build({
        lineLimit: 200,
        ...bundle,
        absWorkingDir: root,
        outdir: dist,
        bundle: true,
        minify: !debug,
        sourcemap: debug ? 'inline' : false,
        legalComments: 'none',
        metafile: true,
        write: false,
      }),
    ),
  );
  /** @type {Map<string, string | Uint8Array>} */
  const files = new Map(copiedAssets());
  for (const [index, { outputFiles }] of results.entries()) {
    const outputs = await finish(esbuild, bundles[index] ?? {}, outputFiles, debug ?? false);
    for (const [file, content] of outputs) files.set(path.relative(dist, file), content);
  }
  const inputs = results.flatMap((result) => Object.keys(result.metafile.inputs));
  files.set('THIRD-PARTY-NOTICES.txt', thirdPartyNotices(root, inputs));
  if (!fast) {
    const { libraryDeclarations } = await import('./scripts/build/declarations.mjs');
    for (const [name, text] of libraryDeclarations(root)) files.set(path.join('types', name), text);
  }
  return files;
}

const { values: flags } = parseArgs({ options: { fast: { type: 'boolean' }, debug: { type: 'boolean' } } });
repairGlobalGitInstall(root);
try {
  // Built in memory first, so that a failed build leaves the last good one in place.
  const files = await buildFiles(flags);
  rmSync(dist, { recursive: true, force: true });
  for (const [name, content] of files) {
    mkdirSync(path.dirname(path.join(dist, name)), { recursive: true });
    writeFileSync(path.join(dist, name), content, { mode: name === 'cli.js' ? 0o755 : 0o644 });
  }
} catch (error) {
  // esbuild has already printed its own errors, with their source lines.
  if (!(error instanceof Error && 'errors' in error)) throw error;
  process.exitCode = 1;
}
