import { readFile } from 'node:fs/promises';
import path from 'node:path';

/**
 * Turns the pieces of a split bundle into CommonJS. esbuild splits only ES modules, and the editor provides `vscode`
 * only to `require`. Each `import()` in the source is thus a file that is not read until it is needed.
 * @param {typeof import('esbuild')} esbuild
 * @param {readonly import('esbuild').OutputFile[]} outputs
 * @param {boolean} debug
 * @returns {Promise<[path: string, text: string][]>}
 */
export function asCommonJs(esbuild, outputs, debug) {
  return Promise.all(
    outputs.map(async ({ path: file, text }) => {
      const { code } = await esbuild.transform(text, {
        format: 'cjs',
        platform: 'node',
        target: 'node20',
        supported: { 'dynamic-import': false },
        minify: !debug,
        sourcemap: debug ? 'inline' : false,
        // Node prints the whole line that an uncaught error came from.
        lineLimit: 200,
      });
      return [file, code];
    }),
  );
}

/**
 * For a large package that is seldom needed, and then at once: it is read from `file` when a member is first used.
 * @param {string} name
 * @param {string} file
 * @returns {import('esbuild').Plugin}
 */
export function loadedOnUse(name, file) {
  return {
    name: `${name}-on-use`,
    setup(build) {
      build.onResolve({ filter: new RegExp(`^${name}$`) }, () => ({ path: name, namespace: 'on-use' }));
      build.onResolve({ filter: /./, namespace: 'on-use' }, (found) => ({ path: found.path, external: true }));
      build.onLoad({ filter: /./, namespace: 'on-use' }, () => ({
        contents: `export default new Proxy({}, { get: (_, key) => require('./${file}')[key] });`,
      }));
    },
  };
}

/**
 * Gives `entry` its own copy of each module that it imports at once, so that they make one file and not many shared pieces.
 * @param {string} entry Absolute.
 * @returns {import('esbuild').Plugin}
 */
export function inOneFile(entry) {
  const namespace = 'own-copy';
  return {
    name: 'in-one-file',
    setup(build) {
      build.onResolve({ filter: /^\./ }, async ({ path: name, importer, namespace: from, kind, resolveDir }) => {
        if (kind !== 'import-statement' || (importer !== entry && from !== namespace)) return undefined;
        const { path: file, errors } = await build.resolve(name, { kind, resolveDir });
        return { path: file, errors, namespace };
      });
      build.onLoad({ filter: /./, namespace }, async ({ path: file }) => ({
        contents: await readFile(file),
        loader: file.endsWith('.json') ? 'json' : 'ts',
        resolveDir: path.dirname(file),
      }));
    },
  };
}

/**
 * Tree-sitter's loader declares a `require` of its own, from an `import()` that would then call it too early.
 * @type {import('esbuild').Plugin}
 */
export const plainTreeSitterRequire = {
  name: 'plain-tree-sitter-require',
  setup(build) {
    build.onLoad({ filter: /[\\/]tree-sitter\.js$/ }, async ({ path: file }) => {
      const source = await readFile(file, 'utf8');
      const contents = source.replace(/const \{ createRequire \} = await import\("module"\);\s*var require = .*/, '');
      if (contents === source) throw new Error(`${file} has changed: see whether it still needs this plugin.`);
      return { contents };
    });
  },
};
