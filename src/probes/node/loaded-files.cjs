// Lists the project files that were run. Asking V8 at exit covers CommonJS, ES modules and the test runners'
// own loaders alike, and adds no frame to the program's stacks. It is slow, but `require.cache` cannot stand in for it: an
// original that was dropped from there, or run through `vm`, would go unseen.
'use strict';
const { root, copy, record, isWithin, fileOf, quietly } = require('./events.cjs');

/** Large tools, for which asking V8 is slow and tells nothing. */
const runsNoProjectCode = /[\\/](typescript|npm|pnpm|yarn)[\\/]bin[\\/][^\\/]+$/;

/** @param {string} url */
function note(url) {
  const file = fileOf(url);
  if (isWithin(file, copy) || isWithin(file, root)) record({ kind: 'loaded', path: file });
}

function listLoaded() {
  Object.keys(require.cache).forEach(note);
  if (runsNoProjectCode.test(require.main?.filename ?? '')) return;
  const session = new (require('node:inspector').Session)();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => note(params.url));
  session.post('Debugger.enable');
  session.disconnect();
}

// Where Node has no inspector, a control run supplies the proof instead.
module.exports = { report: () => quietly(listLoaded) };
