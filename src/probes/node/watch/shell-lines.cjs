// Used by Tracefix for the user's command, and by the probes for the scripts that it starts.
'use strict';

/**
 * Puts the probes in front of whatever a POSIX shell line assigns to the two variables that load them.
 * @param {string} line
 */
function withProbesKept(line) {
  return line
    .replace(/(?<=(?:^|[\s;&(])PYTHONPATH=)/g, () => '"$TRACEFIX_PYTHON_PROBES":')
    .replace(/(?<=(?:^|[\s;&(])NODE_OPTIONS=)/g, () => '"$TRACEFIX_NODE_PROBE "');
}

module.exports = { withProbesKept };
