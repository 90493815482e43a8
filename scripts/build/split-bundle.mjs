import { readFile } from 'node:fs/promises';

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
    outputs.map(async ({ path, text }) => {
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
      return [path, code];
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
      build.onResolve({ filter: /./, namespace: 'on-use' }, ({ path }) => ({ path, external: true }));
      build.onLoad({ filter: /./, namespace: 'on-use' }, () => ({
        contents: `export default new Proxy({}, { get: (_, key) => require('./${file}')[key] });`,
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
    build.onLoad({ filter: /[\\/]tree-sitter\.js$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      const contents = source.replace(/const \{ createRequire \} = await import\("module"\);\s*var require = .*/, '');
      if (contents === source) throw new Error(`${path} has changed: see whether it still needs this plugin.`);
      return { contents };
    });
  },
};
