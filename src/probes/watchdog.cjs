// Outlives Tracefix. Its input closes when Tracefix ends, however that happens; it then cleans up what is left.
'use strict';
const { rm } = require('node:fs/promises');
const { createInterface } = require('node:readline');
const { endTree } = require('./process-tree.cjs');

/** @typedef {{ tree?: import('./process-tree.cjs').Tree, folder?: string }} Leftover */

/** @type {Leftover[]} */
let leftovers = [];

/** @param {string} line All that there is to watch. */
function receive(line) {
  try {
    leftovers = JSON.parse(line);
  } catch {
    // The line was cut by the kill.
  }
}

async function cleanUp() {
  // Processes go first, since they may still be writing into the folders.
  for (const { tree } of leftovers) if (tree) await endTree(tree);
  for (const { folder } of leftovers) {
    if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
  }
}

createInterface({ input: process.stdin }).on('line', receive).on('close', cleanUp);
