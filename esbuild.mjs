// Builds dist/. --fast leaves out the library's type declarations; --debug gives readable code with source maps.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { mendGlobalGitInstall } from './scripts/build/global-git-install.mjs';
import { thirdPartyNotices } from './scripts/build/notices.mjs';

const root = path.dirname(fileURLToPath(import.meta.url));
const dist = path.join(root, 'dist');
const grammars = ['python', 'javascript', 'typescript', 'tsx', 'go', 'java', 'rust'];

/**
 * Modules that the extension loads from a file of their own: the engine, so that activation does not pay for it, and
 * the errors, so that `instanceof` holds on both sides.
 */
const separateModules = { 'engine-bundle': 'src/editor/engine-bundle.ts', errors: 'src/system/errors.ts' };

/** @type {import('esbuild').Plugin} */
const keepModulesSeparate = {
  name: 'keep-modules-separate',
  setup(build) {
    for (const [name, source] of Object.entries(separateModules)) {
      build.onResolve({ filter: new RegExp(`^\\..*/${name}(\\.[jt]s)?$`), namespace: 'file' }, (request) => {
        const file = path.resolve(request.resolveDir, request.path).replace(/(\.[jt]s)?$/, '.ts');
        const isSeparate = request.kind !== 'entry-point' && file === path.join(root, source);
        return isSeparate ? { path: name, namespace: 'separate' } : undefined;
      });
    }
    // A stub turns import() into require(). A native import() would bypass the editor's loader, which provides `vscode`.
    build.onLoad({ filter: /./, namespace: 'separate' }, ({ path: name }) => ({
      contents: `module.exports = require('./${name}.js');`,
    }));
    build.onResolve({ filter: /./, namespace: 'separate' }, (request) => ({ path: request.path, external: true }));
  },
};

/** @type {import('esbuild').BuildOptions} */
const forNode = { platform: 'node', format: 'cjs', target: 'node20' };

/** @type {import('esbuild').BuildOptions[]} */
const bundles = [
  {
    ...forNode,
    entryPoints: { extension: 'src/extension.ts', ...separateModules },
    external: ['vscode'],
    plugins: [keepModulesSeparate],
  },
  { ...forNode, entryPoints: { cli: 'src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } },
  { ...forNode, entryPoints: { index: 'src/index.ts', 'lua-worker': 'src/fixers/packs/lua-worker.cjs' } },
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
        ...bundle,
        absWorkingDir: root,
        outdir: dist,
        bundle: true,
        minify: !debug,
        sourcemap: debug ? 'inline' : false,
        // Node prints the whole line that an uncaught error came from.
        lineLimit: 200,
        legalComments: 'none',
        metafile: true,
        write: false,
      }),
    ),
  );
  /** @type {Map<string, string | Uint8Array>} */
  const files = new Map(copiedAssets());
  for (const output of results.flatMap((result) => result.outputFiles)) {
    files.set(path.relative(dist, output.path), output.contents);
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
mendGlobalGitInstall(root);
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
