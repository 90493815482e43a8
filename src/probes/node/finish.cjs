// Ends a server of ours when Tracefix asks, so that the probes which report at exit do.
'use strict';
const { existsSync } = require('node:fs');
const path = require('node:path');
const { reports } = require('./events.cjs');
const { tell, whenServing } = require('./serve.cjs');

const lastWorkMs = 4000;

function finish() {
  process.on('exit', () => tell({ kind: 'finished' }));
  const hasWork = process.emit('beforeExit', 0);
  setTimeout(() => process.exit(0), hasWork ? lastWorkMs : 0);
}

function watch() {
  tell({ kind: 'serving' });
  const timer = setInterval(() => {
    if (!existsSync(path.join(reports, 'finish'))) return;
    clearInterval(timer);
    finish();
  }, 25);
  timer.unref();
}

module.exports = { install: () => whenServing(watch) };
