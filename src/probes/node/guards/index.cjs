// Keeps a run in Node from touching anything real, as far as Node's own modules are the way to it.
'use strict';
const { syncBuiltinESMExports } = require('node:module');
const { policy } = require('./guard.cjs');

function install() {
  if (policy.guards.includes('private')) require('./moves.cjs').install();
  require('./files.cjs').install();
  if (policy.guards.includes('files')) require('./sqlite.cjs').install();
  if (policy.guards.includes('network')) require('./network.cjs').install();
  if (policy.guards.includes('programs')) require('./children.cjs').install();
  syncBuiltinESMExports();
}

module.exports = { install };
