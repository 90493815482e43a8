// Records the errors that are thrown in the project's code while it serves, since a framework may hide them all. A
// server is stopped with no `exit` event, so this also lists the files that it loaded.
'use strict';
const { copy, root, fileOf, isProjectFile, record } = require('./events.cjs');
const { tell, whenServing } = require('./serve.cjs');

const most = 40;
const mostPauses = 2000;

function start() {
  const session = new (require('node:inspector').Session)();
  /** @type {Set<string>} */
  const ownScripts = new Set();
  /** @type {Set<string>} */
  const seen = new Set();
  let pauses = 0;
  session.connect();
  session.on('Debugger.scriptParsed', ({ params: { url, scriptId } }) => {
    const file = fileOf(url);
    if (!isProjectFile(file, copy) && !isProjectFile(file, root)) return;
    ownScripts.add(scriptId);
    record({ kind: 'loaded', path: file });
  });
  session.on('Debugger.paused', ({ params: { callFrames, data } }) => {
    if (++pauses === mostPauses) session.post('Debugger.setPauseOnExceptions', { state: 'none' });
    const { subtype, description: text } = /** @type {{ subtype?: string, description?: string }} */ (data ?? {});
    if (subtype !== 'error' || !text || seen.has(text) || seen.size >= most) return;
    if (!callFrames.some(({ location }) => ownScripts.has(location.scriptId))) return;
    seen.add(text);
    tell({ kind: 'raised', text });
  });
  session.post('Debugger.enable', { maxScriptsCacheSize: 0 });
  session.post('Debugger.setPauseOnExceptions', { state: 'all' });
  // Else Node says that it is waiting for the debugger.
  process.on('exit', () => session.disconnect());
}

module.exports = {
  install() {
    // Under a debugger, every pause of ours would be one of its own too.
    if (process.features.inspector && !process.env.NODE_OPTIONS?.includes('debug-preload.cjs')) whenServing(start);
  },
};
