// Becomes dist/editor-loader.js. The build fills in PIECES.
const { setImmediate } = require('node:timers/promises');

/** @type {Record<string, [file: string, ...imports: string[]]>} */
// @ts-expect-error It is defined by the build.
const pieces = PIECES; // eslint-disable-line no-undef
/** @type {Map<string, { exports: unknown }>} */
const loaded = new Map();
const busyMs = 5;
let restedAt = 0;

/** @param {string} name */
function sourceOf(name) {
  return /** @type {Record<string, (module: object, loader: object) => void>} */ (require(`./${pieces[name]?.[0]}`));
}

/** Stands for a static import. @param {string} name */
function get(name) {
  let piece = loaded.get(name);
  if (!piece) {
    piece = { exports: {} };
    sourceOf(name)[name]?.(piece, module.exports);
    loaded.set(name, piece);
  }
  return piece.exports;
}

/** Other extensions share this thread. */
async function rest() {
  if (performance.now() - restedAt < busyMs) return;
  // From an I/O callback, the first immediate still belongs to the same turn of the loop.
  await setImmediate();
  await setImmediate();
  restedAt = performance.now();
}

/**
 * Stands for `import()`. It runs the piece's imports one by one, and lets other work in between.
 * @param {string} name
 * @returns {Promise<unknown>}
 */
async function load(name) {
  if (!loaded.has(name)) {
    for (const needed of pieces[name]?.slice(1) ?? []) await load(needed);
    await rest();
    sourceOf(name);
    await rest();
  }
  return get(name);
}

module.exports = { get, load };
