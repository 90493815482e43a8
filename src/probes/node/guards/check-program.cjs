// Answers Python's guard: reads `[command, cwd, env]` as JSON, and prints what is refused.
// A command that is a string is the command line of a Windows process.
'use strict';
const { splitCommandLine } = require('./cmd-text.cjs');
const { findRefusals } = require('./programs.cjs');

const [command, cwd, env] = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
console.log(JSON.stringify(findRefusals(typeof command === 'string' ? splitCommandLine(command) : command, cwd, env)));
