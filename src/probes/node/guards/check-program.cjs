// Answers Python's guard: reads `[command, cwd, env]` as JSON, and prints what is refused.
'use strict';
const { findRefusals } = require('./programs.cjs');

const [command, cwd, env] = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
console.log(JSON.stringify(findRefusals(command, cwd, env)));
