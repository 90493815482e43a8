// What Tracefix tells the probes, and how they answer: one JSON object a line.
'use strict';
const { openSync, writeSync, closeSync } = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');

const root = process.env.TRACEFIX_PROBE_ROOT ?? '';
const copy = process.env.TRACEFIX_PROBE_COPY ?? '';
const reports = process.env.TRACEFIX_PROBE_REPORTS ?? '';
// Tests replace it.
const { stringify } = JSON;

/**
 * A missing record proves nothing, whereas an error would change the program.
 * @type {<Result>(work: () => Result) => Result | undefined}
 */
function quietly(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** @type {(name: string, text: string, flags?: string) => void} A bare name is one among the reports. */
function write(name, text, flags = 'w') {
  const descriptor = openSync(path.resolve(reports, name), flags, 0o600);
  writeSync(descriptor, text);
  closeSync(descriptor);
}

/** @type {(name: string) => (event: object) => void} Gives the function that adds an event to that log. */
const logTo = (name) => (event) => quietly(() => write(name, `${stringify(event)}\n`, 'a'));
const record = logTo(`node-${process.pid}.jsonl`);

/**
 * @param {string} file Absolute.
 * @param {string} folder
 * @returns {boolean}
 */
function isWithin(file, folder) {
  const [inner, outer] = [file, folder].map((text) => (path.sep === '\\' ? text.toLowerCase() : text) + path.sep);
  return String(inner).startsWith(String(outer));
}

/** @type {(url: string) => string} The path of a script, which V8 names by a path or a URL. */
function fileOf(url) {
  return (url.startsWith('file:') && quietly(() => fileURLToPath(url))) || url;
}

/** @type {(file: string, folder: string) => boolean} Whether it is the code of the project in that folder. */
function isProjectFile(file, folder) {
  return isWithin(file, folder) && !/[\\/]node_modules[\\/]/.test(file.slice(folder.length));
}

module.exports = { root, copy, reports, quietly, write, logTo, record, isWithin, fileOf, isProjectFile };
