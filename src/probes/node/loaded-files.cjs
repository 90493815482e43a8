// Lists the project files that were run. Asking V8 at exit covers CommonJS, ES modules and the test runners'
// own loaders alike, and adds no frame to the program's stacks. It takes as long as Node's start, so it comes last.
'use strict';
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { root, copy, record, isWithin } = require('./events.cjs');

/** Large tools, for which asking V8 is slow and tells nothing. */
const runsNoProjectCode = /[\\/](typescript|npm|pnpm|yarn)[\\/]bin[\\/][^\\/]+$/;

/** @param {string} url */
function note(url) {
  const file = url.startsWith('file:') ? fileURLToPath(url) : url;
  if (isWithin(file, copy) || isWithin(file, root)) record({ kind: 'loaded', path: file });
}

/** @returns {boolean} Whether `require` loaded all the files in question, and no ES module can have loaded their originals. */
function isSettledByRequire() {
  /** @type {string[]} */
  const sought = JSON.parse(process.env.TRACEFIX_PROBE_LOADS ?? '');
  /** @type {string[]} */
  const builtIns = Reflect.get(process, 'moduleLoadList');
  return (
    sought.length > 0 &&
    sought.every((file) => path.join(copy, file) in require.cache) &&
    !builtIns.includes('NativeModule internal/modules/esm/translators')
  );
}

function report() {
  try {
    Object.keys(require.cache).forEach(note);
    if (runsNoProjectCode.test(require.main?.filename ?? '') || isSettledByRequire()) return;
    const session = new (require('node:inspector').Session)();
    session.connect();
    session.on('Debugger.scriptParsed', ({ params }) => note(params.url));
    session.post('Debugger.enable');
    session.disconnect();
  } catch {
    // This Node has no inspector. A control run supplies the proof instead.
  }
}

module.exports = { report };
