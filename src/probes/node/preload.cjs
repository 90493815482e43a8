// Required, through NODE_OPTIONS, by every Node that runs on the copy.
'use strict';
const { isMainThread } = require('node:worker_threads');
const { reports, record } = require('./events.cjs');

if (reports) {
  require('./guards/index.cjs').install();
  if (isMainThread) {
    record({ kind: 'interpreter', path: process.execPath });
    require('./blocking-output.cjs');
    require('./runners.cjs').install();
    if (process.env.TRACEFIX_PROBE_LOADS) process.on('exit', require('./loaded-files.cjs').report);
  }
  for (const name of process.env.TRACEFIX_PROBE_EXTRAS?.match(/\w+/g) ?? []) require(`./${name}.cjs`).install();
}
// A hang or a profile is also watched in place, with no copy.
const watch = process.env.TRACEFIX_WATCH;
if (isMainThread && watch) require(`./watch/${watch === 'hang' ? 'hang' : 'profile'}.cjs`).install();
