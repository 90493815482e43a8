// A shell line that assigns PYTHONPATH or NODE_OPTIONS would drop the probes. Tracefix keeps them in the user's command,
// and the probes do so in the scripts that it starts. The text to keep is in TRACEFIX_BEFORE_ and the variable's name.
'use strict';

const assignment = /(?<=(?:^|[\s;&(])(PYTHONPATH|NODE_OPTIONS)=)(~(?=[/:\s]))?/g;
const quoted = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;

/** @param {string} line For a POSIX shell. */
function keepInLine(line) {
  return line.replace(assignment, (_match, name, tilde, at) => {
    // Behind the probes, the shell would no longer expand a tilde.
    const variables = [`TRACEFIX_BEFORE_${name}`, ...(tilde ? ['HOME'] : [])];
    // In `sh -c "cd app && NAME=…"` the text is for the inner shell.
    const isInDoubleQuotes = /"(?!.*\$\()/s.test(line.slice(0, at).replace(quoted, ''));
    return variables.map((each) => (isInDoubleQuotes ? `\\"\\$${each}\\"` : `"$${each}"`)).join('');
  });
}

/** @param {readonly string[]} argv Only a shell's command line is changed. */
function keepInShellCommand(argv) {
  const option = argv[0]?.endsWith('sh') ? argv.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word)) : -1;
  return argv.map((word, index) => (option > 0 && index > option ? keepInLine(word) : word));
}

function keepProbesInScripts() {
  if (process.platform === 'win32' || !process.env.TRACEFIX_BEFORE_NODE_OPTIONS) return;
  const { prototype } = require('node:child_process').ChildProcess;
  const keeping = new Proxy(Reflect.get(prototype, 'spawn'), {
    apply: (spawn, child, [options]) =>
      Reflect.apply(spawn, child, [{ ...options, args: keepInShellCommand(options.args ?? []) }]),
  });
  Reflect.set(prototype, 'spawn', keeping);
}

module.exports = { keepInLine, keepInShellCommand, keepProbesInScripts };
