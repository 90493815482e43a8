// What Tracefix tells the probes, and how they answer: one JSON object a line.
'use strict';
const { openSync, writeSync, closeSync } = require('node:fs');
const path = require('node:path');

const root = process.env.TRACEFIX_PROBE_ROOT ?? '';
const copy = process.env.TRACEFIX_PROBE_COPY ?? '';
const reports = process.env.TRACEFIX_PROBE_REPORTS ?? '';
const log = path.join(reports, `node-${process.pid}.jsonl`);

/** @param {Record<string, string>} event */
function record(event) {
  try {
    const descriptor = openSync(log, 'a', 0o600);
    writeSync(descriptor, `${JSON.stringify(event)}\n`);
    closeSync(descriptor);
  } catch {
    // A missing record proves nothing, whereas an error would change the program.
  }
}

/**
 * @param {string} file Absolute.
 * @param {string} folder
 * @returns {boolean}
 */
function isWithin(file, folder) {
  const [inner, outer] = [file, folder].map((text) => (path.sep === '\\' ? text.toLowerCase() : text) + path.sep);
  return String(inner).startsWith(String(outer));
}

module.exports = { root, copy, reports, record, isWithin };
