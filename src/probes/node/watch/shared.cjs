// What the hang and profile probes share, on the program's thread and on the one that watches it.
'use strict';
const { appendFileSync, renameSync, writeFileSync } = require('node:fs');
const path = require('node:path');
const { Worker } = require('node:worker_threads');
const { fileOf, isProjectFile } = require('../events.cjs');

/** @typedef {{ file: string, line: number, column: number, function: string }} Site Lines and columns count from 1. */

const folder = process.env.TRACEFIX_WATCH_FOLDER ?? '';
const root = (process.env.TRACEFIX_WATCH_ROOT ?? '').replace(/[\\/]$/, '');
const probes = path.dirname(__dirname) + path.sep;

/** @param {string} file */
function isOwn(file) {
  return isProjectFile(path.normalize(file), root) && !isProbe(file);
}

/** @param {string} file */
function isProbe(file) {
  return file.startsWith(probes);
}

/** @returns {Site[]} The calls that led here, innermost first, without the probes and Node's own hooks. */
function callSites() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.prepareStackTrace = (_error, sites) => sites;
    Error.stackTraceLimit = 20;
    const sites = /** @type {NodeJS.CallSite[]} */ (/** @type {unknown} */ (new Error().stack));
    return sites
      .map((site) => ({
        file: fileOf(site.getFileName() ?? ''),
        line: site.getLineNumber() ?? 0,
        column: site.getColumnNumber() ?? 0,
        function: site.getFunctionName() ?? '',
      }))
      .filter(({ file }) => !isProbe(file) && !/^node:internal\/(async|promise)_hooks/.test(file));
  } catch {
    return [];
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

/** @param {object} record */
function append(record) {
  appendFileSync(path.join(folder, `${process.pid}.jsonl`), `${JSON.stringify(record)}\n`);
}

/**
 * Replaces a file whole, since the process may be killed at any moment.
 * @param {string} extension
 * @param {object} content
 */
function save(extension, content) {
  const part = path.join(folder, `${process.pid}.part`);
  writeFileSync(part, JSON.stringify(content));
  renameSync(part, path.join(folder, `${process.pid}.${extension}`));
}

/**
 * Starts a thread that goes on while the program's own is stuck, and does not keep the process alive.
 * @param {string} name
 * @param {import('node:worker_threads').WorkerOptions} options
 */
function startWatcher(name, options) {
  const env = { TRACEFIX_WATCH_FOLDER: folder, TRACEFIX_WATCH_ROOT: root };
  const worker = new Worker(path.join(__dirname, name), { ...options, env, execArgv: [] });
  worker.on('error', () => undefined).unref();
  return worker;
}

module.exports = { folder, isOwn, isProbe, callSites, append, save, startWatcher };
